"""The field crew's pages."""
