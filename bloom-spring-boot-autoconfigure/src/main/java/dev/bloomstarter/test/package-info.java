/**
 * Support for an application's own tests. Needs spring-test.
 */
@NullMarked
package dev.bloomstarter.test;

import org.jspecify.annotations.NullMarked;
