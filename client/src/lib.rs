//! A Stich client that checks what the server tells it.
