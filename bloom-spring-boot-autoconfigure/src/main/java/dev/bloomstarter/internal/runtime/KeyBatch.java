package dev.bloomstarter.internal.runtime;

import java.util.List;

/** Many keys in one call of a source's sink, which a large filter takes much faster. */
record KeyBatch(List<?> keys) {
}
