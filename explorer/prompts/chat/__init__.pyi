from .encoding import encode_chat as encode_chat
from .encoding import overhead as overhead
from .messages import checked_messages as checked_messages
