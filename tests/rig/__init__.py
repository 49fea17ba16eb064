"""What the tests share: a mock model API, real and stand-in chats, and a browser."""
