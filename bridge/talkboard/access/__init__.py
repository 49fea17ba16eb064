"""Who gets in. The browser's half of the handshake is in `webapp/js/access/`."""
