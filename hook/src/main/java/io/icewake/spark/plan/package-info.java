/** Reads what a plan does, and to which tables. */
@NullMarked
package io.icewake.spark.plan;

import org.jspecify.annotations.NullMarked;
