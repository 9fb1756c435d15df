"""Each panel holds a part of the page together with the edits that its controls make."""
