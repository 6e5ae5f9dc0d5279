create table if not exists account (
	email varchar(254) primary key,
	created_at timestamp with time zone default current_timestamp not null
);

create table if not exists blocked (
	email varchar(254) primary key
);
