"""What the readers of zipped XML formats share: Office, OpenDocument and EPUB."""
