-- The columns of Pandora's tables that the Transactions page reads, with the same kinds of key.
CREATE TABLE tgrupo (id_grupo MEDIUMINT UNSIGNED PRIMARY KEY, nombre TEXT);
CREATE TABLE tagente (
  id_agente INT UNSIGNED PRIMARY KEY, nombre VARCHAR(600), alias VARCHAR(600), id_grupo INT UNSIGNED,
  intervalo INT UNSIGNED, disabled TINYINT DEFAULT 0, url_address TEXT, KEY (nombre(255)), KEY (id_grupo)
);
CREATE TABLE tagent_secondary_group (id_agent INT UNSIGNED, id_group MEDIUMINT UNSIGNED, KEY (id_agent), KEY (id_group));
CREATE TABLE tagente_modulo (
  id_agente_modulo INT UNSIGNED PRIMARY KEY, id_agente INT UNSIGNED, nombre TEXT, descripcion TEXT, extended_info TEXT,
  unit TEXT, disabled TINYINT UNSIGNED DEFAULT 0, delete_pending INT UNSIGNED DEFAULT 0,
  KEY (id_agente), KEY (nombre(255))
);
CREATE TABLE ttag_module (id_tag INT, id_agente_modulo INT, PRIMARY KEY (id_tag, id_agente_modulo));
CREATE TABLE tagente_estado (
  id_agente_estado INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, id_agente_modulo INT, datos MEDIUMTEXT, estado INT,
  utimestamp BIGINT, last_status_change BIGINT, UNIQUE KEY (id_agente_modulo)
);
CREATE TABLE tagente_datos (
  id_agente_modulo INT UNSIGNED, datos DOUBLE, utimestamp BIGINT, KEY (id_agente_modulo, utimestamp), KEY (utimestamp)
);
CREATE TABLE tagente_datos_string (
  id_agente_modulo INT UNSIGNED, datos MEDIUMTEXT, utimestamp INT UNSIGNED,
  KEY (id_agente_modulo, utimestamp), KEY (utimestamp)
);
CREATE TABLE tdiscovery_apps (id_app INT PRIMARY KEY, short_name VARCHAR(250));
CREATE TABLE trecon_task (
  id_rt INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, id_app INT DEFAULT 1, name VARCHAR(100), id_group INT UNSIGNED,
  status TINYINT DEFAULT -1, utimestamp BIGINT UNSIGNED DEFAULT 1, disabled TINYINT UNSIGNED DEFAULT 0,
  setup_complete TINYINT UNSIGNED DEFAULT 1, type INT DEFAULT 15, interval_sweep INT UNSIGNED DEFAULT 300,
  id_recon_server INT UNSIGNED DEFAULT 1, field2 VARCHAR(250) DEFAULT '', field3 VARCHAR(250) DEFAULT '', summary TEXT
);
CREATE TABLE tdiscovery_apps_tasks_macros (
  id_task INT UNSIGNED, macro VARCHAR(250), type VARCHAR(250) DEFAULT 'custom', value TEXT, temp_conf TINYINT DEFAULT 0,
  PRIMARY KEY (id_task, macro), FOREIGN KEY (id_task) REFERENCES trecon_task (id_rt) ON DELETE CASCADE
);
CREATE TABLE tserver (id_server INT UNSIGNED PRIMARY KEY, name VARCHAR(100), server_type TINYINT, status INT);
CREATE TABLE tcredential_store (identifier VARCHAR(100) PRIMARY KEY, id_group INT, product TEXT DEFAULT 'CUSTOM',
  username TEXT, password TEXT);
CREATE TABLE talert_actions (
  id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, name VARCHAR(500), id_alert_command INT, field1 TEXT, id_group INT
);
CREATE TABLE talert_templates (
  id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, name TEXT, description TEXT, id_alert_action INT, type TEXT, id_group INT,
  field2 TEXT, field3 TEXT, field4 TEXT, field2_recovery TEXT, field3_recovery TEXT, field4_recovery TEXT,
  time_threshold INT, min_alerts INT, min_alerts_reset_counter TINYINT, recovery_notify TINYINT, priority TINYINT
);
CREATE TABLE talert_template_modules (
  id INT UNSIGNED AUTO_INCREMENT PRIMARY KEY, id_agent_module INT, id_alert_template INT,
  UNIQUE KEY (id_agent_module, id_alert_template)
);
CREATE TABLE tplanned_downtime (
  id MEDIUMINT AUTO_INCREMENT PRIMARY KEY, name VARCHAR(100), date_from BIGINT DEFAULT 0, date_to BIGINT DEFAULT 0,
  monday TINYINT, tuesday TINYINT, wednesday TINYINT, thursday TINYINT, friday TINYINT, saturday TINYINT, sunday TINYINT,
  periodically_time_from TIME, periodically_time_to TIME, periodically_day_from INT, periodically_day_to INT,
  type_execution VARCHAR(100) DEFAULT 'once', type_periodicity VARCHAR(100) DEFAULT 'weekly',
  cron_interval_from VARCHAR(100), cron_interval_to VARCHAR(100)
);
CREATE TABLE tplanned_downtime_agents (id_downtime MEDIUMINT, id_agent MEDIUMINT, all_modules TINYINT DEFAULT 1);
CREATE TABLE tplanned_downtime_modules (id_downtime MEDIUMINT, id_agent MEDIUMINT, id_agent_module INT);

-- The stand-in's own, in place of Pandora's profiles and audit log.
CREATE TABLE grants (user VARCHAR(20), id_grupo INT, may_manage BOOL, tags TEXT);
CREATE TABLE audit (user VARCHAR(20), what TEXT);

INSERT INTO tgrupo VALUES (8, 'Databases'), (12, 'Applications'), (13, 'Web');
INSERT INTO tdiscovery_apps VALUES (1, 'pandorafms.playwright.1');
INSERT INTO tserver VALUES (1, 'pandora', 3, 1);
-- `admin` has every right, and `nobody` none.
INSERT INTO grants VALUES ('manager', 13, TRUE, ''), ('reader', 13, FALSE, ''), ('outsider', 8, TRUE, '');
