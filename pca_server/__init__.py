"""What the page needs from a server, apart from Dash: settings, storage, links and routes."""
