"""The Capsa scorekeeper: three pages for a phone, whose scripts ask the API for every score."""
