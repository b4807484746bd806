-- Every edition has this module, so modules include it unasked. Each of its classes is a gap.
INSERT INTO b_module (ID) VALUES ('fileman');
