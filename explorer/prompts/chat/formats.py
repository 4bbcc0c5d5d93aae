"""All that a tokenizer brings to a conversation: its template, token names and control tokens."""

from __future__ import annotations

from typing import NamedTuple

from explorer.backends.bulk.placed import place
from explorer.core.placement import Placement
from explorer.core.tokenizer import Tokenizer
from explorer.prompts.chat import sanitizing
from explorer.prompts.chat.messages import Chat
from explorer.prompts.chat_templates import Template, choose_template, token_variables


class ChatFormat(NamedTuple):
    template: str
    tokens: dict[str, str]
    """`bos_token` and the like."""
    sanitized: frozenset[str] | None
    """The names that stay text inside a message, if that is asked for."""

    @classmethod
    def of(
        cls, tokenizer: Tokenizer, wanted: Template, has_tools: bool, sanitize: bool | None = None
    ) -> ChatFormat:
        template = choose_template(tokenizer, wanted, has_tools)
        if sanitize is None:
            sanitize = bool(tokenizer.origin.config.get("sanitize_control_tokens"))
        names = sanitizing.control_tokens(tokenizer, template) if sanitize else None
        return cls(template, token_variables(tokenizer, template), names)

    def prepared(self, chat: Chat) -> Chat:
        """As the template is to see it."""
        if self.sanitized is not None:
            chat = sanitizing.fenced(chat, self.sanitized)
        return Chat(chat.messages, self.tokens | chat.variables)

    def is_fenced(self, text: str) -> bool:
        return self.sanitized is not None and sanitizing.has_fences(text)

    def place(self, tokenizer: Tokenizer, text: str) -> Placement:
        """The tokens of the template's output."""
        return (sanitizing.place_fenced if self.is_fenced(text) else place)(tokenizer, text)
