"""Why a program can be trusted: claims, proofs, certificates and the judge."""
