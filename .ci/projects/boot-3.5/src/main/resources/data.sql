insert into coupons values ('WELCOME');
