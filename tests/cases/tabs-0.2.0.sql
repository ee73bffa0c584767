-- The workbench's tabs.sqlite, as version 0.2.0 wrote it.
BEGIN TRANSACTION;
CREATE TABLE keys (name TEXT PRIMARY KEY, secret TEXT);
INSERT INTO "keys" VALUES('local','the-key-that-was-in-a-cookie');
CREATE TABLE tabs (
    folder TEXT, tab TEXT, launch TEXT, device TEXT, saved REAL, has_work INT, state TEXT, PRIMARY KEY (folder, tab)
);
INSERT INTO "tabs" VALUES('here','old','cove.toml','127.0.0.1',1.79872891512993693351e+09,1,'{"view":"edit","theme":"dark","source":"cove.toml","drafts":{"cove.toml":{"edits":[{"path":"cards.cliff.actions.climb.cost","override":"cards.cliff.actions.climb.cost=8","label":"Cliff: climb cost","before":"6","after":"8"}],"baseline":[{"path":"cards.cliff.actions.climb.cost","override":"cards.cliff.actions.climb.cost=7","label":"Cliff: climb cost","before":"6","after":"7"}],"versions":{"Easier":[{"path":"cards.cliff.actions.climb.cost","override":"cards.cliff.actions.climb.cost=7","label":"Cliff: climb cost","before":"6","after":"7"}]},"earlier":[[],[{"path":"cards.cliff.actions.climb.cost","override":"cards.cliff.actions.climb.cost=7","label":"Cliff: climb cost","before":"6","after":"7"}]],"undone":[[{"path":"cards.cliff.actions.climb.cost","override":"cards.cliff.actions.climb.cost=9","label":"Cliff: climb cost","before":"6","after":"9"}]]}},"party":{"players":2,"mode":"normal","counts":[1,2,3,4],"modes":["normal"],"skill":"steady","knowledge":"veteran","games":200,"seed":0},"table":{"players":2,"mode":"normal","curse_count":1,"cards":{"pile":{"*":2},"held":{"**":1},"extra":{}},"earlier":[{"pile":{},"held":{},"extra":{}}],"move":"drawn","question":"draw","locked":false,"hunt_locked":true,"numbers":{"need":3}},"game":4,"step":7,"uploads":"a47366ac9cc271bc"}');
COMMIT;
