"""The formats and signatures of chat providers' webhooks. No I/O, and no HTTP framework."""
