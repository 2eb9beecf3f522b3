"""Maps: uploading, generating, editing and drawing them."""
