package dev.bloomstarter.sample;

import org.jspecify.annotations.Nullable;

/** Text as people type or paste it. */
final class TypedText {

private TypedText() { }

/** Takes off the white space around it, with the no-break spaces that {@code strip} leaves. */
static String trimmed(@Nullable String text) { return (text != null) ? text.replaceAll("\\p{Z}", " ").strip() : ""; }

}
