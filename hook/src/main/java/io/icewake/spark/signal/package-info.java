/** Gets signals out of Spark. */
@NullMarked
package io.icewake.spark.signal;

import org.jspecify.annotations.NullMarked;
