create table customers (tenant varchar(100), email varchar(254));
insert into customers values ('acme', 'ann@example.com'), ('O''Neil & Sons', 'ole@example.com');
