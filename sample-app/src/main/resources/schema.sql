create table if not exists account (
	email varchar(254) primary key,
	created_at timestamp with time zone default current_timestamp not null
);

-- The emails filter asks for recent rows every second.
create index if not exists account_created_at on account (created_at);

create table if not exists blocked (
	email varchar(254) primary key
);
