create table if not exists account (
	email varchar(254) primary key,
	created_at timestamp with time zone default current_timestamp not null
);

-- For the catch-up query of the emails filter.
create index if not exists account_created_at on account (created_at);

create table if not exists blocked (
	email varchar(254) primary key
);
