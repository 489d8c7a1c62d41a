/** The commands that run Spark, through API that is the same on every supported line. */
@NullMarked
package io.icewake.console.spark;

import org.jspecify.annotations.NullMarked;
