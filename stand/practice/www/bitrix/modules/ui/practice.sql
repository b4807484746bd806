-- Every edition has this module. All but the base class of a provider is a gap.
INSERT INTO b_module (ID) VALUES ('ui');
