create table coupons (code varchar(40) primary key);
