/** Groups signals into statements, and makes the record of each. */
@NullMarked
package io.icewake.spark.statement;

import org.jspecify.annotations.NullMarked;
