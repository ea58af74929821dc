//! The little of Embree 4's C interface that the race needs, loaded at run time.

#![allow(unsafe_code)]

use std::ffi::{c_char, c_void};
use std::path::Path;
use std::ptr::null_mut;

use etendue::Ray;
use etendue::scene::Mesh;
use libloading::Library;

use crate::Result;

type Handle = *mut c_void;
type TraceOne = unsafe extern "C" fn(Handle, Handle, Handle);
type TracePacket = unsafe extern "C" fn(*const i32, Handle, Handle, Handle);

const BUILD_QUALITY_HIGH: u32 = 2;
const SCENE_FLAG_ROBUST: u32 = 4;
const GEOMETRY_TYPE_TRIANGLE: u32 = 0;
const BUFFER_TYPE_INDEX: u32 = 0;
const BUFFER_TYPE_VERTEX: u32 = 1;
const FORMAT_UINT3: u32 = 0x5003;
const FORMAT_FLOAT3: u32 = 0x9003;

/// Calls a function of the library by its name, with each argument's C type.
macro_rules! call {
    ($library:expr, $name:ident($($argument:expr => $type:ty),*) $(-> $result:ty)?) => {
        $library.get::<unsafe extern "C" fn($($type),*) $(-> $result)?>(stringify!($name))?($($argument),*)
    };
}

/// `RTCRay` for `N` = 1, and `RTCRay4`, `RTCRay8` or `RTCRay16`.
#[derive(Clone, Copy)]
#[repr(C)]
pub struct Packet<const N: usize> {
    origin: [[f32; N]; 3],
    near: [f32; N],
    direction: [[f32; N]; 3],
    time: [f32; N],
    far: [f32; N],
    mask: [u32; N],
    id: [u32; N],
    flags: [u32; N],
}

/// `RTCRayHit` and its packets. A hit has nine words, or a few more in a build with nested instances.
#[repr(C, align(64))]
struct Query<const N: usize> {
    rays: Packet<N>,
    hits: [[u32; N]; 32],
}

#[repr(C, align(64))]
struct Valid([i32; 16]);

impl<const N: usize> Packet<N> {
    /// Leaves out the rays that do not fill a packet.
    pub fn all(rays: &[Ray]) -> Vec<Self> {
        let pack = |rays: &[Ray; N]| Self {
            origin: [0, 1, 2].map(|axis| rays.map(|ray| ray.origin[axis])),
            near: [0.0; N],
            direction: [0, 1, 2].map(|axis| rays.map(|ray| ray.direction[axis])),
            time: [0.0; N],
            far: rays.map(|ray| ray.max_distance),
            mask: [u32::MAX; N],
            id: [0; N],
            flags: [0; N],
        };
        rays.as_chunks().0.iter().map(pack).collect()
    }
}

/// A device with one thread. The library is never unloaded, since its thread pool outlives the device.
pub struct Embree {
    library: &'static Library,
    device: Handle,
    pub version: String,
}

/// A mesh with Embree's high-quality tree.
pub struct Tree<'a> {
    embree: &'a Embree,
    scene: Handle,
}

impl Embree {
    pub fn load(path: &Path) -> Result<Self> {
        // SAFETY: The user names this file as Embree 4, whose headers give these signatures.
        unsafe {
            let library = Library::new(path).map_err(|error| {
                let cause = std::error::Error::source(&error).map_or(error.to_string(), ToString::to_string);
                format!("cannot load Embree 4: {cause}; --library names its file")
            })?;
            let library = &*Box::leak(Box::new(library));
            let device = call!(library, rtcNewDevice(c"threads=1".as_ptr() => *const c_char) -> Handle);
            if device.is_null() {
                return Err("Embree cannot make a device".into());
            }
            let number = call!(library, rtcGetDeviceProperty(device => Handle, 0 => u32) -> isize);
            if number / 10_000 != 4 {
                return Err(format!("this needs Embree 4, not {}", number / 10_000).into());
            }
            Ok(Self { library, device, version: format!("4.{}.{}", number / 100 % 100, number % 100) })
        }
    }

    /// A `robust` tree is watertight.
    pub fn build(&self, mesh: &Mesh, robust: bool) -> Result<Tree<'_>> {
        let (library, flags) = (self.library, if robust { SCENE_FLAG_ROBUST } else { 0 });
        // SAFETY: The handles are live, and each buffer has room for the entries of 12 bytes that are copied to it.
        unsafe {
            let scene = call!(library, rtcNewScene(self.device => Handle) -> Handle);
            call!(library, rtcSetSceneFlags(scene => Handle, flags => u32));
            call!(library, rtcSetSceneBuildQuality(scene => Handle, BUILD_QUALITY_HIGH => u32));
            let shape = call!(library, rtcNewGeometry(self.device => Handle, GEOMETRY_TYPE_TRIANGLE => u32) -> Handle);
            for (kind, format, entries, count) in [
                (BUFFER_TYPE_VERTEX, FORMAT_FLOAT3, mesh.positions.as_ptr().cast(), mesh.positions.len()),
                (BUFFER_TYPE_INDEX, FORMAT_UINT3, mesh.triangles.as_ptr(), mesh.triangles.len()),
            ] {
                let buffer = call!(library, rtcSetNewGeometryBuffer(
                    shape => Handle, kind => u32, 0 => u32, format => u32, 12 => usize, count => usize
                ) -> *mut [u32; 3]);
                self.check()?;
                buffer.copy_from_nonoverlapping(entries, count);
            }
            call!(library, rtcCommitGeometry(shape => Handle));
            call!(library, rtcAttachGeometry(scene => Handle, shape => Handle) -> u32);
            call!(library, rtcReleaseGeometry(shape => Handle));
            call!(library, rtcCommitScene(scene => Handle));
            self.check().map(|()| Tree { embree: self, scene })
        }
    }

    fn check(&self) -> Result<()> {
        // SAFETY: The device is live.
        match unsafe { call!(self.library, rtcGetDeviceError(self.device => Handle) -> u32) } {
            0 => Ok(()),
            code => Err(format!("Embree failed with error {code}").into()),
        }
    }
}

impl Tree<'_> {
    /// Where each ray ends: at its hit or its own end, or at −∞ if it is a `shadow` ray that is blocked.
    pub fn trace<const N: usize>(&self, packets: &[Packet<N>], shadow: bool) -> Result<Vec<f32>> {
        const { assert!(matches!(N, 1 | 4 | 8 | 16)) };
        let (library, valid) = (self.embree.library, Valid([-1; 16]));
        let name = format!("rtc{}{N}", if shadow { "Occluded" } else { "Intersect" });
        // SAFETY: Only the signature that goes with `N` is called.
        let (one, many) = unsafe { (*library.get::<TraceOne>(&name)?, *library.get::<TracePacket>(&name)?) };
        let mut ends = Vec::with_capacity(packets.len());
        let Some(&rays) = packets.first() else { return Ok(Vec::new()) };
        let mut query = Query { rays, hits: [[u32::MAX; N]; 32] };
        for &rays in packets {
            // The geometry's number must start as invalid.
            (query.rays, query.hits[6]) = (rays, [u32::MAX; N]);
            let pointer = (&raw mut query).cast();
            // SAFETY: The scene is committed, and the query has the layout and the alignment that Embree asks for.
            unsafe {
                if N == 1 {
                    one(self.scene, pointer, null_mut());
                } else {
                    many(valid.0.as_ptr(), self.scene, pointer, null_mut());
                }
            }
            ends.push(query.rays.far);
        }
        Ok(ends.into_flattened())
    }

    fn release(&mut self) -> Result<()> {
        // SAFETY: The scene is live, and this is its last use.
        unsafe { call!(self.embree.library, rtcReleaseScene(self.scene => Handle)) };
        Ok(())
    }
}

impl Drop for Tree<'_> {
    fn drop(&mut self) {
        let _ = self.release();
    }
}
