/**
 * The Actuator endpoint, health indicator and meters.
 */
@NullMarked
package dev.bloomstarter.actuate;

import org.jspecify.annotations.NullMarked;
