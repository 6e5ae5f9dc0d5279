/**
 * The command-line tool. Its commands are its interface; its classes are no API.
 */
@NullMarked
package dev.bloomstarter.cli;

import org.jspecify.annotations.NullMarked;
