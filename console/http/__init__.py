"""The API, the routes behind the live pages, and who may use them."""
