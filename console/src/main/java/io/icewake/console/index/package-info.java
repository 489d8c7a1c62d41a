/** The DuckDB index of a source of records. It is a cache that can always be built again. */
@NullMarked
package io.icewake.console.index;

import org.jspecify.annotations.NullMarked;
