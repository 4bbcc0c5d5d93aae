"""One adapter a library or family. Nothing above this package asks which one it has."""
