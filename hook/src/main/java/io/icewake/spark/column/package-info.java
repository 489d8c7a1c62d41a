/** Follows values through a plan, column by column. */
@NullMarked
package io.icewake.spark.column;

import org.jspecify.annotations.NullMarked;
