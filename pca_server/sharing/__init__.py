"""Links and saved analyses, in every format that has been released."""
