"""Published bundles: their files on S3, their IC tables in DynamoDB."""
