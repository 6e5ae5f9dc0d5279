create table banned (email varchar(254));
insert into banned values ('spam@example.com');
