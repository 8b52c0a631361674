"""From events and entries to stored rows. Writing, verifying and rebuilding all go this way."""
