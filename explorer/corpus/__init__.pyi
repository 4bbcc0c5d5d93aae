from .measuring import measure as measure
from .reading.files import Upload as Upload
from .reading.options import Reading as Reading
from .reading.records import Record as Record
from .reading.sources import Corpus as Corpus
from .reading.sources import documents as documents
from .reading.sources import open_corpus as open_corpus
from .samples import sample as sample
