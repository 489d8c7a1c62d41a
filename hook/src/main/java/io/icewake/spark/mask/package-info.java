/** Takes row values and credentials out of text. */
@NullMarked
package io.icewake.spark.mask;

import org.jspecify.annotations.NullMarked;
