-- Each module's practice.sql follows this file.
CREATE DATABASE IF NOT EXISTS portal CHARACTER SET utf8mb4 COLLATE utf8mb4_unicode_ci;
USE portal;
CREATE TABLE b_module (ID varchar(50) PRIMARY KEY, DATE_ACTIVE timestamp NOT NULL DEFAULT CURRENT_TIMESTAMP);
