-- Installers include this module before they add SMS templates, which are main's. Each of its classes is a gap.
INSERT INTO b_module (ID) VALUES ('messageservice');
