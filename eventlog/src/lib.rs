//! A Stich match as a chain of events, and the store that keeps them.
