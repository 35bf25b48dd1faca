//! The rules of Hardenberg and Bauernheinrich, the shuffle and the bots.
