/** Measures the commands {@code watch} and {@code trino}. */
@NullMarked
package io.icewake.benchmarks.engines;

import org.jspecify.annotations.NullMarked;
