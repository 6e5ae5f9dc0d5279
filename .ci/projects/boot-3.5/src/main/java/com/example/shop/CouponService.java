package com.example.shop;

import dev.bloomstarter.annotation.BloomAdd;
import dev.bloomstarter.annotation.BloomGuard;
import dev.bloomstarter.annotation.BloomOnce;
import dev.bloomstarter.annotation.BloomRemove;
import org.jspecify.annotations.Nullable;

import org.springframework.jdbc.core.simple.JdbcClient;
import org.springframework.stereotype.Service;
import org.springframework.transaction.annotation.Transactional;

@Service
public class CouponService {

	private final JdbcClient jdbc;

	CouponService(JdbcClient jdbc) {
		this.jdbc = jdbc;
	}

	@BloomGuard(filter = "coupons")
	public @Nullable String find(String code) {
		return jdbc.sql("select code from coupons where code = ?").param(code).query(String.class).optional().orElse(null);
	}

	@Transactional
	@BloomAdd(filter = "coupons", key = "#code")
	public void issue(String code) {
		jdbc.sql("insert into coupons values (?)").param(code).update();
	}

	@Transactional
	@BloomRemove(filter = "coupons", key = "#code")
	public boolean redeem(String code) {
		return jdbc.sql("delete from coupons where code = ?").param(code).update() > 0;
	}

	@Transactional
	@BloomOnce(filter = "events", key = "#event")
	public void onOrder(String event, Runnable reward) {
		reward.run();
	}

}
