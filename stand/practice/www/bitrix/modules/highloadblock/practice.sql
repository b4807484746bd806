CREATE TABLE b_hlblock_entity (
  ID int AUTO_INCREMENT PRIMARY KEY, NAME varchar(100) NOT NULL, TABLE_NAME varchar(64) NOT NULL
);
CREATE TABLE b_hlblock_entity_lang (ID int, LID char(2), NAME varchar(100) NOT NULL, PRIMARY KEY (ID, LID));
INSERT INTO b_module (ID) VALUES ('highloadblock');
