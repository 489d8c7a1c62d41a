/** The two entry points, the hook's settings, and its API for code in the driver. */
@NullMarked
package io.icewake.spark;

import org.jspecify.annotations.NullMarked;
