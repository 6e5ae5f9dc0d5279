/**
 * What the application injects: the beans and their registry. Not API.
 */
@NullMarked
package dev.bloomstarter.internal.bean;

import org.jspecify.annotations.NullMarked;
