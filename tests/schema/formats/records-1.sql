PRAGMA user_version = 1;
BEGIN TRANSACTION;
CREATE TABLE attributes (
  "attribute" TEXT,
  "type" TEXT,
  "incidents" INTEGER,
  "share" REAL,
  "several" INTEGER,
  "contexts" TEXT,
  "examples" TEXT,
  PRIMARY KEY (attribute)
);
INSERT INTO "attributes" VALUES('injured','count',2,0.66666666666666663,0,'injure [N] people','3 | 12');
INSERT INTO "attributes" VALUES('town','place',2,0.66666666666666663,0,'(first place) [NAME]','Denver | Boston');
CREATE TABLE cells (
  "incident_id" TEXT,
  "attribute" TEXT,
  "rank" INTEGER,
  "value" TEXT,
  "confidence" REAL,
  "doc_id" TEXT,
  "start" INTEGER,
  "end" INTEGER,
  "text" TEXT,
  "status" TEXT,
  "reports" INTEGER,
  "sentence" TEXT,
  "sentence_start" INTEGER,
  "page" INTEGER,
  PRIMARY KEY (incident_id, attribute, rank),
  FOREIGN KEY (incident_id) REFERENCES records (incident_id),
  FOREIGN KEY (attribute) REFERENCES attributes (attribute),
  FOREIGN KEY (doc_id) REFERENCES reports (doc_id)
);
INSERT INTO "cells" VALUES('007','injured',1,'3',0.861,'b1',25,30,'three','best',1,'A fire in Denver injured three people, and closed 40 shops.',0,NULL);
INSERT INTO "cells" VALUES('a','injured',1,'12',0.824,'a1',25,27,'12','best',2,'A fire in Boston injured 12 people.',0,NULL);
INSERT INTO "cells" VALUES('a','injured',2,'14',0.381,'a2',86,88,'14','rival',1,'Another count was higher: it injured 14 people.',49,NULL);
INSERT INTO "cells" VALUES('007','town',1,'Denver',0.495,'b1',10,16,'Denver','best',1,'A fire in Denver injured three people, and closed 40 shops.',0,NULL);
INSERT INTO "cells" VALUES('a','town',1,'Boston',0.495,'a1',10,16,'Boston','best',1,'A fire in Boston injured 12 people.',0,NULL);
CREATE TABLE contexts (
  "attribute" TEXT,
  "context" TEXT,
  "weight" REAL,
  PRIMARY KEY (attribute, context),
  FOREIGN KEY (attribute) REFERENCES attributes (attribute)
);
INSERT INTO "contexts" VALUES('injured','injure [N] people',0.9);
INSERT INTO "contexts" VALUES('town','(first place) [NAME]',0.8);
CREATE TABLE evidence (
  "incident_id" TEXT,
  "attribute" TEXT,
  "value" TEXT,
  "doc_id" TEXT,
  "start" INTEGER,
  "end" INTEGER,
  "text" TEXT,
  "context" TEXT,
  "weight" REAL,
  "sentence" TEXT,
  "sentence_start" INTEGER,
  "page" INTEGER,
  "file" TEXT,
  "outlet" TEXT,
  "source_Value" TEXT,
  FOREIGN KEY (incident_id) REFERENCES records (incident_id),
  FOREIGN KEY (attribute) REFERENCES attributes (attribute),
  FOREIGN KEY (doc_id) REFERENCES reports (doc_id)
);
INSERT INTO "evidence" VALUES('007','injured','3','b1',25,30,'three','injure [N] people',0.9,'A fire in Denver injured three people, and closed 40 shops.',0,NULL,'','https://example.org/<b>','kept');
INSERT INTO "evidence" VALUES('007','town','Denver','b1',10,16,'Denver','(first place) [NAME]',0.8,'A fire in Denver injured three people, and closed 40 shops.',0,NULL,'','https://example.org/<b>','kept');
INSERT INTO "evidence" VALUES('a','injured','12','a1',25,27,'12','injure [N] people',0.9,'A fire in Boston injured 12 people.',0,NULL,'','=SUM(A1)','kept');
INSERT INTO "evidence" VALUES('a','injured','12','a2',38,40,'12','injure [N] people',0.9,'Officials said that the blaze injured 12 people.',0,NULL,'','<r><t>x</t></r>','kept');
INSERT INTO "evidence" VALUES('a','injured','14','a2',86,88,'14','injure [N] people',0.9,'Another count was higher: it injured 14 people.',49,NULL,'','<r><t>x</t></r>','kept');
INSERT INTO "evidence" VALUES('a','town','Boston','a1',10,16,'Boston','(first place) [NAME]',0.8,'A fire in Boston injured 12 people.',0,NULL,'','=SUM(A1)','kept');
CREATE TABLE item_values (
  "incident_id" TEXT,
  "item" INTEGER,
  "attribute" TEXT,
  "value" TEXT,
  "doc_id" TEXT,
  "start" INTEGER,
  "end" INTEGER,
  "text" TEXT,
  FOREIGN KEY (incident_id, item) REFERENCES items (incident_id, item),
  FOREIGN KEY (attribute) REFERENCES attributes (attribute),
  FOREIGN KEY (doc_id) REFERENCES reports (doc_id)
);
CREATE TABLE items (
  "incident_id" TEXT,
  "item" INTEGER,
  PRIMARY KEY (incident_id, item),
  FOREIGN KEY (incident_id) REFERENCES records (incident_id)
);
CREATE TABLE records (
  "incident_id" TEXT,
  "injured" INTEGER,
  "town" TEXT,
  PRIMARY KEY (incident_id)
);
INSERT INTO "records" VALUES('007',3,'Denver');
INSERT INTO "records" VALUES('=1+1',NULL,NULL);
INSERT INTO "records" VALUES('a',12,'Boston');
CREATE TABLE reports (
  "doc_id" TEXT,
  "incident_id" TEXT,
  "story" TEXT,
  "grouped_by" TEXT,
  "text" TEXT,
  "file" TEXT,
  "outlet" TEXT,
  "source_Value" TEXT,
  PRIMARY KEY (doc_id),
  FOREIGN KEY (incident_id) REFERENCES records (incident_id)
);
INSERT INTO "reports" VALUES('a1','a','a1','column','A fire in Boston injured 12 people. The roof fell later.','','=SUM(A1)','kept');
INSERT INTO "reports" VALUES('a2','a','a2','column','Officials said that the blaze injured 12 people. Another count was higher: it injured 14 people.','','<r><t>x</t></r>','kept');
INSERT INTO "reports" VALUES('b1','007','b1','column','A fire in Denver injured three people, and closed 40 shops.','','https://example.org/<b>','kept');
INSERT INTO "reports" VALUES('c1','=1+1','c1','column','The smoke had cleared before anyone arrived.','','O''Hara "News"','kept');
CREATE INDEX evidence_of_cell ON evidence (incident_id, attribute);
COMMIT;
