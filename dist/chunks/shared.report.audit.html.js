"use strict";exports.id=1049,exports.ids=[1049,370],exports.modules={16335:(function(e,t,n){var r=n(48532),i=n(79825),a=n(88487),o=n(1831),s=n(71637),c=n(1616),l=n(57634),u=n(61544);function d(e,t,n,r){if(n.id===t.id||![t,n].every(e=>(0,a.Ze)(e)&&!(0,i.qp)(e.bytes)))return{entry:n};let u=t.bytes.includes(`\r
`)?(0,s.CS)(t,n):(0,a.Ms)(Buffer.from((0,i.$A)(n.bytes),`latin1`),n.mode);if(r.onlyBlocks)return{entry:(0,o.SU)(e,t,u)};let d=(0,c.J)(e,u,t,r.excludedKeys)??u,p=d.id===t.id?[]:(0,l.LB)(e,t,d);if(!p)return{entry:d};let m=(0,l.Hs)(e,p,r.ownMaps),h=p.filter(e=>!m.includes(e));return m.length===0&&!r.ownMaps?{entry:d,changes:h}:{entry:f(e,t,d,h.map(({pointer:e})=>e))??d,changes:h}}function f(e,t,n,i){let o=i.includes(``)?n.bytes:(0,r.bR)(()=>(0,u.jR)(e,t.bytes,n.bytes,i));return o&&(0,a.Ms)(o,n.mode)}t.W=f,t.i=d}),56093:(function(e,t,n){t.A=({state:e})=>e!==`same`&&e!==`excluded`}),53940:(function(e,t,n){var r=n(17766),i=n(18220),a=n(80175);let o=[`conflict`,`would-update`,`opened`,`updated`,`pending`,`deferred`,`skipped`,`declined`,`in-sync`],s={group:null,branch:null,url:null};function c(e,t){let n=e.decisions.map(({group:e,decision:n})=>{let{kind:r,branch:i}=n,o=(0,a.VH)(n,t);return{...null,...o,reason:[o.reason,n.plan.remark].filter(Boolean).join(` `)||void 0,group:e.name,isListed:r!==`commit`&&(o.branch!==null||o.url!==null),request:r===`propose`?i.isOpen?`open`:`wanted`:void 0,limitedAs:e.limitedAs,hasWork:r===`propose`||r===`commit`||i.exists}});for(let{kind:t,group:i,url:a}of(0,r.pD)(e.declines,e=>e.url)){let e=t===`reverted`?`The repo reverted a change.`:void 0;n.push({status:`declined`,group:i,branch:null,url:a,reason:e,isListed:a!==null})}return e.waiting&&n.push({...null,...s,status:`skipped`,reason:e.waiting}),e.hasOldConflicts&&n.push({...null,...s,status:`conflict`}),n}function l(e,t){return e.map(e=>{let n=e.request===`wanted`&&t(e.limitedAs??``);return n?{...null,...e,...n,branch:null,hasWork:!1}:e})}function u(e){let t=e.toSorted((e,t)=>o.indexOf(e.status)-o.indexOf(t.status)),{status:n=`in-sync`,branch:r=null,url:i=null}=t.find(e=>e.status===t[0]?.status&&e.isListed)??t[0]??{};return{status:n,branch:r,url:i,reason:[...new Set(t.flatMap(e=>e.reason??[]))].join(` `)||void 0,pull_requests:e.filter(({isListed:e})=>e).map(({group:e,branch:t,url:n,status:r})=>({group:e,branch:t,url:n,status:r}))}}function d(e){let{path:t,replaced:n}=e;return n?{...null,...e,replaced:(0,i.QU)(n,t,[n.replace(/^./gm,``)])}:e}function f({decisions:e,otherFiles:t}){return[...e.flatMap(({decision:e})=>e.kind===`declined`?[]:e.plan.files),...t].map(d)}t.Bg=l,t.OB=u,t.R8=f,t.iz=c}),58029:(function(e,t,n){var r=n(76733),i=n(86613);function a({keys:e,sides:t}){if(!t||t.answer)return[];if(e)return e;let n=t.hunks.map(({text:e})=>JSON.stringify([e?.base,e?.template]));return t.kind===`lines`?[...new Set(n)]:[t.kind]}let o=e=>/\/(\d+|-)(\/|$)/.test(e);function s(e){let t=new Map;for(let[n,{files:r}]of e.entries())for(let e of r){let r=e.sides?.movedFrom??e.path,o=a(e);for(let a of o){let{found:s}=(0,i.kY)(t,`${r}\0${a}`,()=>({path:r,key:e.keys&&a,found:[]}));s.push({index:n,file:e,size:o.length})}}let n=new Map;for(let{path:a,key:o,found:s}of t.values()){if(s.length<2)continue;let t=s.toSorted((e,t)=>e.size-t.size),{file:c}=t[0],l=(0,i.kY)(n,`${a}\0${s.map(({index:e})=>e)}`,()=>({path:a,keys:[],rows:t.map(({index:t})=>e[t]),example:c,rules:[]}));o!==void 0&&l.keys.push(o);let u=(0,r.yk)(a)+(o===void 0?``:`#${o}`);c.sides?.byHand||c.sides?.obstacle||l.rules.includes(u)||l.rules.push(u)}for(let e of n.values())e.keys.some(o)&&(e.rules=[]);return[...n.values()].sort((e,t)=>t.rows.length-e.rows.length)}t.L=s}),45790:(function(e,t,n){var r=n(48532),i=n(84283);let a=/\ufde0([\w.]+)\ufde1/g,o=e=>`\ufde0${e}\ufde1`,s=e=>/[\ufdd0-\ufdef]/.test(e),c=e=>[...e.matchAll(a)].map(([,e=``])=>e);function l(e,t){return e.replace(a,(e,n)=>t(n))}let u=e=>l(e,e=>`{{ ${e} }}`),d=[e=>e,e=>e.replace(/\$?\{[{%]([^\ufde0]*[}%]\})?/g,`{% raw %}$&{% endraw %}`),e=>e.replace(/[${]/g,`{{ "$&" }}`)];function f(e,t){let n=Object.fromEntries(c(t).map(e=>[e,o(e)])),a={slug:o(`facts.slug`),org:{id:o(`facts.org.id`)}};return(0,r.bR)(()=>(0,i.Gq)(e,{})({...null,...n,facts:a}))===t}function p(e){let t=e=>u(d.at(-1)?.(e)??e),n=e.replace(/^.*[{\ufde0].*$/gm,e=>d.map(t=>u(t(e))).find(t=>f(t,e))??t(e));return f(n,e)?n:t(e)}t.Fk=u,t.GS=l,t.Kc=s,t.Qh=p,t.qf=o,t.wX=c}),95460:(function(e,t,n){var r=n(11781),i=n(45790),a=n(82737);let o=[[`dashed`,`replace: '_', '-'`,e=>e.replaceAll(`_`,`-`)],[`underscored`,`replace: '-', '_'`,e=>e.replaceAll(`-`,`_`)],[`lower`,`downcase`,e=>e.toLowerCase()],[`upper`,`replace: '-', '_' | upcase`,e=>e.replaceAll(`-`,`_`).toUpperCase()],[`capitalized`,`capitalize`,e=>e.charAt(0).toUpperCase()+e.slice(1).toLowerCase()]];function s(e,t){return[...(0,a.N4)(e.flatMap(t))].filter(([,t])=>t>Math.max(1,e.length*.6)).reduce((e,[t])=>t.length>e.length?t:e,``)}let c=e=>[...e.matchAll(/[-_.]/g)].map(({index:e})=>e);function l(e){let t=e.map(r.tF),n=s(t,e=>c(e).map(t=>e.slice(0,t+1))),i=s(t,e=>c(e).map(t=>e.slice(t))),l=[n&&` | remove_first: '${n}'`,i&&` | remove: '${i}'`].join(``),u=e=>(0,r.tF)(e).replace(n,``).replaceAll(i,``),d=(e,t,n,r)=>o.map(([i,a,o])=>({name:`${e}_${i}`,liquid:`{{ ${t} | ${a} }}`,isShort:r,of:e=>o(n(e))})),f=(0,a.fA)(e.map(r.F8)).count===e.length;return[{name:`facts.slug`,of:r.tF},...d(`slug`,`facts.slug`,r.tF,!1),...f?[]:[{name:`facts.org.id`,of:r.F8}],...l?[{name:`short_name`,liquid:`{{ facts.slug${l} }}`,isShort:!0,of:u}]:[],...l?d(`short_name`,`facts.slug${l}`,u,!0):[]]}function u(e,t){let n=new Map(e.map(e=>[e.of(t),e.name]).reverse()),r=[...n.keys()].filter(Boolean).sort((e,t)=>t.length-e.length),a=RegExp(`(?<![A-Za-z\\d])(${r.join(`|`).replaceAll(`.`,`\\.`)})(?![A-Za-z\\d])`,`g`);return e=>e.replace(a,e=>(0,i.qf)(n.get(e)??``))}function d(e,t){let n=(0,a.N4)(e.flatMap(({lines:e})=>[...new Set(e)])),r=e.flatMap(({location:e,lines:n})=>{let r=[t.filter(({isShort:e})=>!e),t].map(t=>u(t,e));return[...new Set(n.flatMap(e=>r.map(t=>t(e)).filter(t=>t!==e)))]}),o=e.map(({location:e,lines:n})=>({lines:n,has:new Set(n),names:new Map(t.map(t=>[t.name,t.of(e)])),chosen:new Map}));for(let e of[...(0,a.N4)(r).keys()].slice(0,200)){let t=o.map(t=>({repo:t,text:(0,i.GS)(e,e=>t.names.get(e)??``)})).filter(({repo:e,text:t})=>e.has.has(t));for(let{repo:r,text:i}of t){let a=r.chosen.get(i)?.support??n.get(i)??0;t.length>a&&r.chosen.set(i,{line:e,support:t.length})}}return o.map(({lines:e,chosen:t})=>e.map(e=>t.get(e)?.line??e))}t.U=d,t.g=l}),82737:(function(e,t,n){var r=n(86613);function i(e){let t=new Map;for(let n of e)t.set(n,(t.get(n)??0)+1);return new Map([...t].sort(([,e],[,t])=>t-e))}function a(e){let[[t,n]=[void 0,0]]=i(e);return{value:t,count:n}}function o(e,t){let n=e.map(t);return e[n.indexOf(Math.max(...n))]}function s(e,t){let n=0;for(let r of e)t.has(r)&&n++;return e.size+t.size===0?1:2*n/(e.size+t.size)}function c(e){let t=e.flatMap(({features:e})=>[...e]),n=i(t);return o(e,({features:r})=>[...r].reduce((e,t)=>e+(n.get(t)??1)-1,0)/(r.size+t.length/e.length||1))}function l(e,t){let n=[];for(let r=e,i=0;r.length>1&&i<3;){let{features:e}=c(r),a=new Set(r.filter(n=>s(e,n.features)>=t));a.size>1&&n.push([...a]),i=a.size>1?0:i+1,r=r.filter(e=>!a.has(e))}return n.sort((e,t)=>t.length-e.length)}let u=/\b[\da-f]{40,64}\b(\s*#.*)?|[~^]?\bv?\d+(\.[\dx*]+)*/g,d=new Map;function f(e){return d.size>1e4&&d.clear(),(0,r.kY)(d,e,()=>e.replace(u,`0`).replace(/["']|,\s*$/g,``).replace(/\s+/g,` `).trim())}t.Mm=c,t.N4=i,t.Ty=f,t.bE=o,t.fA=a,t.k8=s,t.qf=l}),70794:(function(e,t,n){t.g=`stagefreight <stagefreight@noreply.invalid>`}),7840:(function(e,t,n){var r=n(83163),i=n(90011);function a({scope:e,secrets:t,sampled:n}){let r=Object.keys(e).filter(e=>e!==`now`&&!t.has(e)&&!n.has(e)),i=r.map(t=>[t,e[t]]);return r.includes(`facts`)&&i.push([`facts.slug`,e.facts?.slug]),i.filter(([,e])=>typeof e==`string`||typeof e==`number`).map(([e,t])=>[e,String(t)]).filter(([,e])=>e.trim().length>=2).sort(([,e],[,t])=>t.length-e.length)}function o(e,t,n){let o=a(t),s=(e,t)=>{if(e.kind!==`text`)return[e];for(let[r,a]of o){let o=(0,i.j)(e.source,a);if(!(o<0||!n({line:t,name:r,value:a})))return(0,i.Rd)(e,o,a.length,`{{ ${r} }}`).flatMap(e=>s(e,t))}return[e]};return e.flatMap(e=>e.isNew?(0,r.uz)(e.source).flatMap(t=>s({...null,...e,source:t},t.trim())):e)}t.$=o,t.s=a}),90011:(function(e,t,n){var r=n(83163),i=n(52126);let a=`[\\p{L}\\p{N}]`,o=e=>e.match(RegExp(`${a}+|[^]`,`gu`))??[],s=(e=``)=>RegExp(a,`u`).test(e);function c(e,t,n=0){let i=[n];for(let t of e)i.push(i.at(-1)+t.length);return(0,r.Pp)(e,t).map(({from:e,to:n,start:r,end:a})=>({from:i[e],to:i[n],text:t.slice(r,a).join(``)}))}function l(e,t,n){return c((0,r.uz)(e),(0,r.uz)(t)).flatMap(t=>{let r=n.some(({fragment:e,start:n,end:r})=>e.kind===`tag`&&n<t.to&&r>=t.from)?c(o(e.slice(t.from,t.to)),o(t.text),t.from):[t],i=r.every(({text:e})=>e.trim()===``);return r.map(t=>({...null,...t,isRemoval:i||t.text===``&&e.slice(t.from,t.to).includes(`
`)}))})}let u=e=>/^[ \t]*(?=\S)/m.exec(e)?.[0].length??NaN;function d({from:e,to:t,text:n},r,i){if(t>e)return r.find(({end:t})=>t>e);let a=r.filter(({start:t,end:n})=>t<=e&&e<=n),o=a.filter(({fragment:e})=>e.kind!==`tag`);return(i[e-1]===`
`?o.find(t=>{let a=r.slice(0,r.indexOf(t)).findLast(({fragment:e})=>e.depth<t.fragment.depth);return!a||a.end>=e?!1:u(i.slice(i.lastIndexOf(`
`,a.end-1)+1,e))<u(n)}):void 0)??o.toSorted((e,t)=>e.fragment.depth-t.fragment.depth)[0]??a[0]}function f(e,t,n={left:!1,right:!1}){for(let r=e.indexOf(t);r>=0;r=e.indexOf(t,r+1)){let i=s(e[r-1])&&s(t[0]),a=s(e[r+t.length])&&s(t.at(-1));if((n.left||!i)&&(n.right||!a))return r}return-1}function p({source:e},t,n,r){let i=e=>({kind:`text`,source:e,isNew:!0});return[i(e.slice(0,t)),{kind:`tag`,source:r},i(e.slice(t+n))]}function m({fragments:e,runs:t},{before:n,after:r},a){let o=l(n,r,t).map(e=>({...null,...e,host:d(e,t,n)})),s=new Map,c=[];for(let e of t){let{fragment:t,start:r,end:i}=e,a=o.filter(({from:t,to:n,host:a})=>a===e||r<i&&t<i&&n>r);if(a.length===0)continue;let l=t.kind===`tag`,u=l?`text`:t.kind,d=[],f=r;for(let{from:t,to:r,text:o,host:s}of a)d.push({kind:u,source:n.slice(f,Math.max(f,t)),isNew:l}),s===e&&d.push({kind:u,source:o,isNew:!0}),f=Math.min(r,i);d.push({kind:u,source:n.slice(f,i),isNew:l}),s.set(t,d);let p=d.every(({source:e})=>e.trim()===``);l&&c.push({...null,...e,isRemoved:p&&a.every(({isRemoval:e})=>e)})}let u=e.flatMap(e=>s.get(e)??[e]),f=c.filter(e=>!h(u,e,n)&&!e.isRemoved);return{source:(0,i.Eo)(a(u)),lost:f.map(({fragment:e})=>e.source.trim())}}function h(e,{fragment:t,start:n,end:r},i){let a=i.slice(n,r),o={left:s(i[n-1]),right:s(i[r])};for(let[n,r]of e.entries()){let i=r.isNew&&r.kind===`text`&&a?f(r.source,a,o):-1;if(!(i<0))return e.splice(n,1,...p(r,i,a.length,t.source)),!0}return!1}t.Rd=p,t.j=f,t.m7=m}),52126:(function(e,t,n){var r=n(48532),i=n(18952);let a=/\{\{[\s\S]*?\}\}|\{%-?\s*(\w*)[\s\S]*?%\}/g,o=[`if`,`unless`,`case`],s=[`for`,`tablerow`,`capture`,`comment`];function c(e){let t=[],[n,r]=[0,0],c=`text`,l,u=(i,a)=>{let o=e[i+2]===`-`?n+e.slice(n,i).trimEnd().length:i,s=e[a-3]===`-`?e.length-e.slice(a).trimStart().length:a;t.push({kind:c,source:e.slice(n,o),depth:r}),t.push({kind:`tag`,source:e.slice(o,s),depth:r}),n=s};for(let{0:t,1:n=``,index:d}of(0,i.x3)(e).matchAll(a))(c!==`raw`||n===`endraw`)&&(!l&&s.includes(n)&&(l={name:n,start:d,open:0}),l&&(l.open+=n===l.name?1:n===`end${l.name}`?-1:0,l.open>0)||(u(l?.start??d,d+t.length),l=void 0,c=n===`raw`?`raw`:`text`,o.includes(n.replace(/^end/,``))&&(r+=n.startsWith(`end`)?-1:1)));return[...t,{kind:c,source:e.slice(n),depth:r}]}let l=/\uF8F0(\d+)\uF8F1/;function u(e,t,n){let i=c(e),[,...a]=(0,r.bR)(()=>n(i.map((e,t)=>`\uF8F0${t}\uF8F1${e.source}`).join(``)))?.split(l)??[],o=[],s=``;for(let e=0;e<a.length;e+=2){let t=s.length;s+=a[e+1],o.push({fragment:i[Number(a[e])],start:t,end:s.length})}return o.length>0&&s===t?{fragments:i,runs:o}:d(`tag`,e,t)}function d(e,t,n){let r={kind:e,source:t,depth:0};return{fragments:[r],runs:[{fragment:r,start:0,end:n.length}]}}let f=/\{\{.*?\}\}|\{%.*?%\}|\{[{%]/g;function p(e){return(0,i.x3)(e).replace(f,e=>e.includes(`endraw`)?e.replaceAll(`{`,`{{ "{" }}`):`{% raw %}${e}{% endraw %}`).replaceAll(i.Fq,`{`)}function m(e){let t=[];for(let{kind:n,source:r}of e){let e=t.at(-1);e?.kind===n&&n!==`tag`?e.source+=r:t.push({kind:n,source:r})}return t.map(({kind:e,source:n},r)=>{if(e!==`text`)return n;let[i=``,a=``]=[t[r-1]?.source,t[r+1]?.source],o=p(n);return/^\s/.test(o)&&/-[%}]\}\s*$/.test(i)&&(o=`{{ "" }}${o}`),/\s$/.test(o)&&/^\s*\{[{%]-/.test(a)&&(o+=`{{ "" }}`),o.endsWith(`$`)&&a.startsWith(`{{`)||o.endsWith(`{`)&&a.startsWith(`{`)?`${o.slice(0,-1)}{{ "${o.at(-1)}" }}`:o}).join(``)}t.Eo=m,t.Qt=d,t.kj=u}),71049:(function(e,t,n){n.r(t);var r=n(73024),i=n(76760),a=n(97409),o=n(29750),s=n(17766),c=n(95460),l=n(86613),u=n(7840),d=n(90011);function f(e,t){let n=(0,u.s)(t),r=([e])=>e===`facts.slug`,[i,a]=[n.filter(r),n.filter(e=>!r(e))],o=(0,c.g)([e]).map(({name:t,of:n})=>[t,n(e)]);return[...[[],i,[...i,...a],n].map(e=>({names:e,canTemplatize:!0})),...[o,[...o,...a]].map(e=>({names:e,canTemplatize:!1}))]}function p(e,t){let[n,...r]=t;if(!n)return e;let[i,a]=n,o=``,s=e;for(let e=(0,d.j)(s,a);e>=0;e=(0,d.j)(s,a))o+=`${p(s.slice(0,e),r)}{{ ${i} }}`,s=s.slice(e+a.length);return o+p(s,r)}function m(e){let t=new Map,n=e.flatMap(({name:e,generalizations:n,files:r})=>r.flatMap(r=>(r.edits??[]).map(i=>{let a=n.map(({names:e})=>`${r.path}\0${p(i.identity,e)}`);for(let n of a)(0,l.kY)(t,n,()=>new Set).add(e);return{name:e,file:r,edit:i,generalizations:n,keys:a}}))),r=new Map;for(let{generalizations:e,keys:i,...a}of n){let n=i.map(e=>t.get(e)?.size??0),o=n.indexOf(Math.max(...n)),s=(0,l.kY)(r,i[o],()=>new Map);(0,l.kY)(s,a.name,()=>({...null,...a,generalization:e[o]}))}return Array.from(r.values(),e=>h([...e.values()])).sort((e,t)=>t.satellites.length-e.satellites.length||(0,s.f2)(e,t))}function h(e){let{file:t,edit:n,generalization:r}=e[0],i=e.every(e=>e.edit.identity===n.identity),a=e=>i?e:p(e,r.names);return{path:t.path,key:n.key?a(n.key):void 0,diff:n.diff().replace(/^[ +-].*/gm,a),satellites:e.map(({name:e})=>e),...e.length>1&&_(e,i)}}let g=e=>/^[\w@%+:,./-]+$/.test(e)?e:`'${e.replaceAll(`'`,`'\\''`)}'`;function _(e,t){let[n]=e.filter(({file:e,generalization:n})=>e.canPromote&&(t||n.canTemplatize)).flatMap(({name:e,file:{path:t,edits:n=[]},edit:r})=>{let i=r.key&&n.length>1,a=i?n.filter(({key:e})=>e===r.key):n;return a.some(({isSecret:e})=>e)?[]:{name:e,what:i?`${t}#${r.key}`:t,others:a.length-1}}).sort((e,t)=>e.others-t.others||e.what.length-t.what.length);return!n||/\p{C}/u.test(n.name+n.what)?{}:{promote:`stagefreight promote ${`--from${n.name.startsWith(`-`)?`=`:` `}${g(n.name)}`} ${g(n.what.replace(/^-/,`./-`))}${t?``:` --templatize`}`,others:n.others||void 0}}var v=n(56093),y=n(58029),b=n(89228),x=n(8617),S=n(88957),C=n(12977),w=n(35117),T=n(26876),E=n(91276),D=n(22416),O=n(46075),k=n(16465),A=n(56428),j=n(86113),M=n(4627),N=n(88487),P=n(71637),F=n(57634),I=n(61544),L=n(83237),R=n(54495),z=n(68478),B=n(18220),V=n(79825),H=n(83163),U=n(38280),W=n(16335);let G=12e3,K=e=>e?.bytes.toString()??``,q=e=>!e||e.mode!==N.g.submodule&&!(0,V.qp)(e.bytes);function J(e){let t=(0,B.cT)(e);return t.length<=G?t:`${t.slice(0,G).replace(/\n?[^\n]*$/,``)}\n@@ the rest is left out @@\n`}function Y(e,t){return e&&t&&e.mode!==t.mode?`@@ mode @@\n-${e.mode}\n+${t.mode}\n`:``}function X(e,t,n){let r=Y(t,n);if(t?.id===n?.id)return r;if(!q(t)||!q(n))return`${r}@@ binary or very large @@\n`;let i=[K(t),K(n)];return r+((0,B.D0)(e,...i)?B.Lw:J((0,U.WH)(...i)))}function Z(e,t,n,r){let[i,a]=[(0,H.uz)(K(t)),(0,H.uz)(K(n))],o=e=>r===void 0?e.trimEnd():e.trim().replace(/,$/,``),s=(0,B.D0)(e,K(t),K(n)),c=(0,H.Pp)(i,a);return c.flatMap((e,t)=>{let[n,l]=[i.slice(e.from,e.to).map(o),a.slice(e.start,e.end).map(o)];for(;r!==void 0&&n.length>0&&n[0]===l[0];)for(let e of[n,l])e.shift();if(n.length+l.length===0)return[];let u=[r,...n.map(e=>`-${e}`),...l.map(e=>`+${e}`)].join(`
`),d=Math.max(e.from-2,c[t-1]?.to??0),f=Math.min(e.to+2,c[t+1]?.from??i.length);return{key:r,identity:u,diff:()=>s?B.Lw:J((0,U.yt)(i,a,[{from:d,to:f,changes:[e]}])),isSecret:s||(0,B.dV)(u)}})}function ee(e,t,n){let r=(e,t)=>({identity:e,diff:t,isSecret:!1});if(!n)return[r(`deleted`,()=>`@@ the file is deleted @@
`)];let{entry:i,changes:a}=n,o=Y(t,i),s=o?[r(o,()=>o)]:[];if(i.id===t.id)return s;if(!q(t)||!q(i))return[r(i.id,()=>X(e,t,i))];if(!a?.length)return[...s,...Z(e,t,i)];let c=(0,B.D0)(e,K(t),K(i)),u=a.flatMap(({pointer:n,before:r,after:a})=>{let o=(0,l.Oo)(()=>(0,W.W)(e,t,i,[n])),s=r?.startsWith(`[`)&&a?.startsWith(`[`)?o():void 0,u=s?Z(e,t,s,n):[];if(u.length>0)return u;let d=`${n}: ${a??``}`,f=c||(0,B.dV)(d),p=`@@ ${JSON.stringify(n)} @@\n${r?`-${r}\n`:``}${a?`+${a}\n`:``}`;return[{key:n,identity:d,diff:()=>f?B.Lw:o()&&X(e,t,o())||J(p),isSecret:f}]});return[...s,...u]}class te{#e=new Map;audit({desired:e,repo:t,update:n,fileAt:r=e=>(0,N._f)(t,e)}){let{composition:i,isExcluded:a,excludedKeys:o}=e,c=new Map([...n?.plan.files??[],...n?.offered??[]].map(e=>[e.path,e])),l,u=(0,M.kg)(i.files,([e,{entry:s,blocks:u}])=>{if(a(e))return{path:e,state:`excluded`};if(!c.has(e)&&(0,N.dI)(r(e),s))return{path:e,state:`same`};let{once:d}=(0,I.VL)(i,e);if(d&&!c.has(e))return{path:e,state:`excluded`};l??=(0,z.aK)(t);let{file:f,undo:p}=l.get(e)??{},m=f&&!r(e)?(0,L.Z)(t,e,f):e,h=r(m),g=c.get(m);c.delete(m);let _=p?.ownMaps??(f?void 0:(0,F.$$)(e,s,h)),v={onlyBlocks:u?.only===!0,excludedKeys:o(e),ownMaps:_},{isSame:y,diff:b,edits:x}=this.#t(e,s,h,v),S=g?.note??(m===e?void 0:`The repo keeps it at ${m}.`);if(g?.change===`conflict`||g?.change===`waiting`){let n=g.change===`conflict`&&f?(0,P.D3)(t,f,h):void 0;return{path:e,state:`conflict`,diff:b,note:S,edits:n&&this.#t(e,n,h,v).edits}}let C=f!==void 0;if(g&&(0,R.Q)(g)&&(g.replaced===void 0||!(0,N.dI)(f,s))){if(!h&&(0,N.dI)(f,s))return{path:e,state:`deleted`,diff:b,note:S,edits:x,canPromote:C};let t=n?.plan.conflicts.includes(m)?void 0:n?.plan.writes.get(m);return{path:e,state:`behind`,diff:b,note:S,edits:t&&this.#t(e,s,t,v).edits,canPromote:C}}return y?{path:e,state:`same`}:{path:e,state:h?`edited`:`deleted`,diff:b,note:S,edits:x,canPromote:C}}),d=[...c.values()].filter(({path:e,change:t})=>t!==`skipped`&&!(0,j.rU)(e)&&!i.files.has(e)),f=(0,M.kg)(d,e=>{let{path:t,note:i}=e,a=(0,R.Q)(e)?n?.plan.writes.get(t):void 0,o=e.change===`conflict`||e.change===`waiting`?`conflict`:`behind`;return{path:t,state:o,note:i,diff:X(t,o===`conflict`?void 0:a,r(t))}});return[...u,...f].sort(s.f2)}#t(e,t,n,r){let i=JSON.stringify([e,t.id,t.mode,n?.id,n?.mode,r]);return(0,l.kY)(this.#e,i,()=>{let i=n&&(0,W.i)(e,t,n,r);return{isSame:(0,N.dI)(i?.entry,t),diff:X(e,t,i?.entry),edits:ee(e,t,i)}})}}var ne=n(48532),re=n(53940),ie=n(91248),Q=n(53078),ae=n(98381),$=n(37870);class oe{chosen;#e=new Map;#t=new te;#n;constructor(e,t){this.chosen=e,this.#n=(0,ae.mc)(t)}findingsOf(e){return(0,l.kY)(this.#e,e,()=>({pulls:[]}))}async checked(e,t){if(!this.chosen.has(e)||t.survey.archived)return!0;this.findingsOf(e).pulls=await this.#a(t);let{desired:n,result:r}=t;if(!n||r?.status!==`in-sync`)return!1;try{return this.#r(n,await(0,M.bA)(()=>this.#i(n,t))),!0}catch(e){if(e instanceof $.OJ)return!1;throw e}}async planned(e,{repo:t,desired:n,plan:r}){if(!this.chosen.has(e))return;let{tree:i}=t.base;this.#r(n,await(0,M.bA)(()=>this.#t.audit({desired:n,repo:i,update:{plan:(0,j.bI)(n,i),offered:(0,re.R8)(r)}}))),t.forge.api||(this.findingsOf(e).pulls=[...t.branches.values()].filter(({isOpen:e})=>e).map(({name:e})=>({url:null,branch:e,checks:`none`,opened:null})))}#r(e,t){let{satellite:n,composition:r}=e,i=t.some(({edits:e})=>e?.length);Object.assign(this.findingsOf(n),{files:t,publicPaths:t.map(({path:t})=>(0,ie.Zd)(t,e)),generalizations:i?f(n.anchor.location,r.values):[]})}#i(e,{files:t}){let{composition:n,isExcluded:r}=e,{tree:a}=t,o=e=>i.posix.dirname(e).replace(/^\.$/,``),s=[...n.files.keys()].filter(e=>!r(e));a.expect?.({texts:[],ids:[],listings:[...new Set(s.map(o))]});let c=new Map,u=e=>(0,l.kY)(c,o(e),()=>a.filesIn?.(o(e)))?.get(i.posix.basename(e)),d=s.filter(e=>!(0,N.dI)(u(e),n.files.get(e)?.entry)&&!(0,I.VL)(n,e).once);return d.some(e=>u(e)&&u(e)?.mode!==n.files.get(e)?.entry.mode)&&(0,$.Nx)(),d.length>0&&t.require({texts:[(0,Q.LV)(Q.QT),...d],ids:[]}),(0,M.kg)(d,e=>(0,N._f)(a,e)),this.#t.audit({desired:e,repo:a,fileAt:e=>n.files.has(e)?u(e):(0,N._f)(a,e)})}#a({forge:e,survey:t,branches:[n=``]}){let r=[[n,t],...t.others??[]].flatMap(([e,{open:t}])=>t?{branch:e,...t}:[]);return Promise.all(r.map(async({branch:t,number:n,url:r})=>{let{opened:i=null,checks:a}=await e.progressOf?.(n).catch(ne.Pi)??{};return a?{url:r,branch:t,checks:a,opened:i}:(this.#n({message:`The checks of some pull requests could not be read.`,hint:`Let the token read checks and commit statuses, or pipelines on GitLab.`}),{url:r,branch:t,checks:`none`,opened:i,unread:!0})}))}}function se(e,t){return(0,w.T)(e,t,(t,n)=>(0,A.v)(e.path,t,n,t=>ce(e,t)))}async function ce(e,t){let{context:n,unnamed:r}=t,a=e.dashboard===!0&&!e.only?.length&&!n.job?.pullRequest,o=await(0,E.t)({frozen:e.frozen,dryRun:!a,onlyPosts:!0},t),s=!o.dryRun&&!o.own,c=await(0,D.u)({...null,...o,dryRun:!0,base:void 0},t);s&&!n.job&&(c.isPublic=(await(0,S.M)(c.policy,c.access)??`public`)===`public`);let l=await(0,k.L)(c,e),u=new oe(new Set(l.chosen),n),d=await(0,O._)({...null,...c,observer:u},l);(0,C.t5)(c.fallbacks,n);let f=ue(l.fleet),p=l.chosen.map((e,t)=>{let n=d[t],i=r?.concealRow(n)??n;return{row:i,name:f(i),isUnnamed:r?.aliasOf(n.at)!==void 0,...u.findingsOf(e)}}),h=p.filter(({row:e})=>!e.hidden&&e.status!==`failed`),g=(0,y.L)(h.map(({name:e,row:t})=>({name:e,files:t.files}))),_={policy:c.policy.anchor.location,time:c.now.toISOString(),shard:e.shard,satellites:p.map(({row:e,isUnnamed:t,...n})=>le(e,n,t)),deviations:m(h.map(({name:e,generalizations:t=[],files:n=[]})=>({name:e,generalizations:t,files:n}))),conflicts:g.map(({path:e,keys:t,rows:n,example:r,rules:i})=>({path:e,keys:t,satellites:n.map(({name:e})=>e),hunks:r.sides?.hunks??[],prefer:i}))},v=r?.conceal(_)??_;return s&&(v.dashboard=await(0,T.m)(c,`audit`,v.shard,e=>(0,x.n)(v,e))),e.html&&(v.html=de((0,i.resolve)(n.cwd,e.html),v)),v}function le(e,t,n){let{id:r,stack:i,at:a,error:o,problems:s,reason:c,hidden:l}=e,{files:u=[],publicPaths:d=[],pulls:f}=t,p={id:r,stack:i,at:a,hidden:l,pull_requests:f.map(e=>n?{...null,...e,url:null}:e)};return e.status===`failed`||!t.files&&e.status!==`skipped`?{...null,...p,status:`failed`,error:o??c??null,problems:s,files:[],differences:[]}:{...null,...p,status:e.status,error:o,reason:c,files:u.map(({path:e,state:t},n)=>({path:l?d[n]:e,state:t})),differences:l?[]:u.filter(v.A).map(({path:e,diff:t=``,note:n})=>({path:e,diff:t,note:n}))}}function ue(e){let t=new Set,n=new Set(e.flatMap(({id:e})=>t.size===t.add(e).size?e:[]));return({id:e,stack:t})=>n.has(e)?`${t}/${e}`:e}function de(e,t){return(0,a.gC)(e,()=>{(0,o.O)((0,i.dirname)(e)),(0,r.writeFileSync)(e,(0,b.f)(t))}),e}t.audit=se}),26876:(function(e,t,n){var r=n(48532),i=n(46509);let a=`<!-- stagefreight:audit -->`;function o(e,t,n,r){let[o=``,c]=e.split(RegExp(`^${a}\r?$`,`m`)).map(e=>e.trim()),l=r-27-5,u=Math.floor(l*.4);return t===`run`&&c===void 0?n(r):t===`run`?(0,i.qN)(n(l-u).trim(),a,s(c??``,u)):(0,i.qN)(s(o,l-u),a,n(u).trim())}function s(e,t){if(Buffer.byteLength(e)<=t)return e;let n=Buffer.from(e).toString(`utf8`,0,t);return n.slice(0,Math.max(n.lastIndexOf(`
`),0)).replace(/<details>(?!.*<\/details>).*/s,``).trim()}async function c({access:e,policy:t,context:n},i,a,s){let c=a===void 0?``:` ${a}`,l=`<!-- stagefreight:dashboard${c} -->`;try{let{api:n}=await e.repoAt(t.url);if(!n)throw new r.Rp(`usage`,{message:`A plain git remote has no issues.`});let a=n.maxBodyBytes-l.length-1;return await n.ensureIssue(l,`Fleet dashboard${c}`,(e=``)=>`${o(e.replace(l,``),i,s,a)}\n${l}`)}catch(e){if(!(e instanceof r.Rp))throw e;n.warn({message:`The dashboard was not updated. ${e.message}`});return}}t.m=c}),46075:(function(e,t,n){var r=n(53940),i=n(30386),a=n(86613),o=n(48161),s=n(70370),c=n(15859),l=n(48532),u=n(20594),d=n(91248),f=n(57254),p=n(89594),m=n(761),h=n(37870),g=n(76760),_=n(4412),v=n(10003),y=n(4627),b=n(33275),x=n(88487),S=n(53078),C=n(9860);let w=[``,b.M8,g.posix.dirname(b.xu)];class T{#e=new Map;#t=new Map;reader(e,t){let n=()=>this.#n(e,t),r=(0,y.hd)(()=>this.#t.get(e)?.then(e=>e??n())??n());return()=>this.#e.get(e)??r()??(0,h.Nx)()}async#n(e,t){let n=t().catch(l.Pi);this.#t.set(e,n);let r=await n;return this.#t.delete(e),r&&r.length<=65536&&this.#e.size<4096&&this.#e.set(e,r),r}}class E{#e=new T;#t=new T;async open(e,t,n){let{forge:r,survey:i,branches:a,files:o}=e,s=async(e,t)=>r.listFiles?.({base:e,directories:t,isWhole:!0}).catch(l.Pi),c=e=>i.others?.get(e)??i;if(a.some(e=>c(e).open||c(e).isSpent===!1))return;let[u,...d]=await Promise.all([s(t,w),...a.map(async e=>c(e).isSpent??(await s(e,[``]))?.get(``)?.length===0)]),f=u?.get(``);if(!f?.length||d.includes(!1))return;let p=0,m=(0,_.Q)(async e=>(p+=e.length,p>24?void 0:s(t,e.sort()))),h=(0,_.Q)(e=>o.learnTexts(e)),y=(e,t)=>{let r=this.#t.reader(t,async()=>((0,S.M6)(e)||await h(e),o.blob(t)??n(t)));return()=>o.blob(t)??r()},b=(e,t,n)=>{let r=({name:t,id:n,mode:r})=>{let i=g.posix.join(e,t);if(r)return[t,(0,x.tu)(n,r,y(i,n))];let a=e=>e&&(0,v.rP)(e)===n?e:void 0,o=async()=>a((await m(i))?.get(i)),s=a(u?.get(i));return[t,b(i,s?()=>s:this.#e.reader(n,o),n)]},i;return{id:n,children(){return i??=new Map(t().map(r)),i}}};return{forge:r,base:{id:``,parents:[],message:``,tree:b(``,()=>f)},baseName:t,branches:new Map(a.map(e=>[e,(0,C.p)(r,i,e)]))}}}var D=n(37222),O=n(54289),k;let A={remote:24,local:(0,o.availableParallelism)()+1,listed:400};class j{run;#e={remote:(0,s.default)(A.remote),local:(0,s.default)(A.local),listed:(0,s.default)(A.listed)};#t=new E;#n;#r=new Set;#i=new Map;constructor(e){this.run=e,this.#n=(0,m.F)(e)}async process(e,t,n={}){let r={id:e.id,stack:e.stack.id,at:e.anchor.location,status:`skipped`,branch:null,url:null,pull_requests:[],error:null,files:[],outcomes:[],lacking:i.Qs};if((0,u.lP)(e))return{...null,...r,reason:`It is paused.`};let a=await this.#a(e,t,n).catch(F),o=a instanceof l.Rp,s={...null,...r,...o?{...null,...await this.#u(e,a),lacking:void 0}:a};return this.#c(e)?(0,d.gH)(s,o&&N(a)):s}async#a(e,t,n,i=1){let{run:a}=this;(0,O.V)(a,e);let o=await(i===1?this.#n(e):(0,m.Y)(a,e));o.survey.public&&this.#r.add(e),o.desired&&this.#l(o.desired);let s=await a.observer?.checked(e,o)??!0;if(o.result&&s)return o.result;let l=t=>n.full?.get(t)??this.#i.get(e.forge.url),u=async(t,n)=>{let{repo:i,desired:o,plan:s,reach:c}=t;await a.observer?.planned(e,t),this.#l(o);let u=(0,r.Bg)((0,r.iz)(s,i.baseName),l);if(await n?.(u)===`retry`)return`retry`;let f=this.#c(e)?(0,d.bJ)((0,r.R8)(s),o):(0,r.R8)(s);return{...null,...(0,r.OB)(u),files:f,reach:c,outcomes:u,lacking:s.lacking}},p=this.#e[(0,f.Lr)(e.forge.url)?`local`:`remote`],h=e=>p(()=>a.stores.use(e)),g=async()=>{let t=e=>h(t=>new c.p(t,o.forge).read(e));return u(await(0,D.XQ)(a,e,o,n.waits,e=>this.#t.open(o,e,t)))},_=async r=>{let s=await(0,D.PA)(a,e,o,n.waits,r,({group:e,branch:n})=>t&&(n.isOpen||e.settings.direct||!l(e.limitedAs??``)));if(!s)return{status:`skipped`,reason:`The repo has no commit yet.`};let c=e=>P(e)&&i<3?`retry`:Promise.reject(e);return u(s,t?t=>this.#o(e,s.repo,s.plan,t).catch(c):void 0)},{isBatched:v}=o.forge,y=v&&!t?await this.#e.listed(g).catch(M):void 0;v&&!y&&await o.files.learnTexts(D.TA);let b=y??await h(_);return b===`retry`?this.#a(e,t,n,i+1):b}async#o(e,t,{decisions:n},r){for(let[i,{decision:a}]of n.entries()){let n=r[i];if(!n.hasWork)continue;let o=await(0,p.c)(t,a,this.run.context).catch(t=>this.#s(e,t)??Promise.reject(t));r[i]={...null,...n,...o}}}#s({forge:e},t){if(!(t instanceof l.Rp)||t.code!==`locked`&&t.code!==`throttled`)return;let n={status:`deferred`,reason:t.message};return t.code===`throttled`&&this.#i.set(e.url,n),n}#c(e){return this.run.isPublic&&!this.#r.has(e)}#l({satelliteConfig:e,satellite:t}){for(let n of e.config.presets.filter(({failure:e})=>e))this.run.fallbacks.push(this.run.isPublic?(0,d.Y5)(n,t.anchor.location):n)}async#u(e,t){let{run:n}=this,r=this.#s(e,t);if(r)return r;let i={status:`failed`,error:t.message,problems:t.problems};if(n.base===void 0)return i;let a=n.atBase(e),o={...null,...n,...a,base:void 0,isPublic:!1},s=a&&await new k(o).process(a.satellite,!1),c=new Set(s?.problems?.map(({message:e})=>e));return(N(t)?s?.status===`failed`:t.problems.every(({message:e})=>c.has(e)))?i:{...null,...i,reach:{files:!1,diffs:[],config:``,problem:!0}}}}k=j;let M=e=>e instanceof h.OJ?void 0:Promise.reject(e),N=({isBadInput:e,code:t})=>!e&&t!==`internal`,P=e=>e instanceof l.Rp&&(e.code===`lost-race`||e.code===`unreachable`);function F(e){return e instanceof l.Rp?e:new l.Rp(`internal`,{message:e instanceof Error?e.message:String(e)},{cause:e})}function I(e,t){let n=new j(e),r=!e.dryRun,i=e.base===void 0&&!e.own,o=(0,a.Bj)(e=>L(n,r,e,t)),s=0;return Promise.all(t.chosen.map(async a=>{let{outcomes:c,lacking:l,...u}=await(i?o(a.stack.id)(a):n.process(a,r));return e.context.progress(++s,t.chosen.length,u.at),u}))}function L(e,t,n,o){let s=e=>o[e].filter(({stack:e})=>e.id===n),[c,l,u]=[s(`fleet`),s(`candidates`),s(`chosen`)],d=(0,i.yR)(u),f=new Set(d?[]:u),p=async e=>new Map(await Promise.all(e.map(async e=>[e,await(f.has(e)?_:g)(e)]))),m=(0,a.Bj)(async e=>(0,i.is)(await p(c.filter(t=>(0,i.j5)(t)<e)))),h=(0,a.Oo)(async()=>(0,i.Yy)(await p(c),l)),g=(0,a.Bj)(async t=>e.process(t,!1,{waits:await m((0,i.j5)(t))})),_=(0,a.Bj)(async n=>{let a={waits:await m((0,i.j5)(n))};if(!d)return e.process(n,t,a);let o=(await h()).get(n),s=await g(n),c=(0,r.Bg)(s.outcomes,e=>o?.get(e)),l=s.lacking&&!c.some(({hasWork:e})=>e);return t&&!l?e.process(n,t,{...null,...a,full:o}):o?{...null,...s,...(0,r.OB)(c)}:s});return _}t._=I}),89594:(function(e,t,n){var r=n(57975),i=n(48532),a=n(86613),o=n(4627),s=n(23189),c=n(80175),l=n(41178),u=n(70537),d=n(46509),f=n(40775),p=n(29082),m=n(70794);async function h({git:e,forge:t,base:n},{parent:r,joins:i,supersedes:a,writes:o},{id:s,delivery:c,refresh:u},d){let f={change:s,content:(0,l.eZ)(o),base:r===n&&(!i||a)?n.id:void 0,refresh:u},h=c.author??m.g,g=(0,l.jX)(c.message??c.title,f),_=i?[i.id,r.id]:[r.id],v={tree:await e.writeTree(r.id,o),parents:_,message:g},y=d.env[p.j],b=await e.writeCommit({...null,...v,message:(0,l.Xj)(g,c.signoff?h:void 0),author:h,time:d.now(),signingKey:y}),x=c.author===void 0&&!y?await t.api?.signer?.():void 0;if(!x)return b;let S=`refs/stagefreight/${b}`;await e.push(S,b,void 0);try{let t=await x(v,c.signoff);return t&&await e.fetchUnreferenced(t),t??b}finally{await e.push(S,void 0,b)}}var g=n(88487);function _(e,t){let{parent:n,writes:r,joins:i}=e,{tip:a,forkPoint:s,changes:c}=t;if(i||n.id===a.id||t.isStranded())return;let l=new Set([...c.keys(),...r.keys()]),u=(0,o.kg)(l,e=>(0,g.dI)((0,g._f)(n.tree,e),(0,g._f)(s,e)));if(t.hasPeopleWork||u.includes(!1))return{...null,...e,joins:a,supersedes:!0};let d=new Map;return(0,o.kg)(l,e=>{let t=r.has(e)?r.get(e):(0,g._f)(s,e);(0,g.dI)(t,(0,g._f)(a.tree,e))||d.set(e,t)}),{parent:a,writes:d}}let v=e=>e instanceof i.Rp&&e.code===`denied`;async function y(e,{name:t,commits:n},r,i,a){let s=async r=>{let o=await h(e,r,i,a);return await e.git.push(`refs/heads/${t}`,o,n?.tip.id),o};try{return await s(r)}catch(e){let t=n&&v(e)&&await(0,o.bA)(()=>_(r,n));if(!t)throw e;return s(t)}}async function b(e,{name:t,commits:n},r){if(n)try{await e.git.push(`refs/heads/${t}`,void 0,n.tip.id)}catch(i){if(!v(i))throw i;if(e.forge.api||n.isMerged)return;let a=`Do not merge "${t}": the repo no longer needs that change.`;r.warn({message:i.problems[0]?.message??i.message,hint:a})}}async function x(e,t,n){let{branch:r,plan:i}=t,a=(0,c.VH)(t,e.baseName);if(t.kind===`propose`){let i=await C(e,t,n),o=a.status===`would-update`?r.isOpen?`updated`:`opened`:a.status;return{...null,...a,status:o,url:i?.url??null}}if(t.kind===`commit`){let r=e.baseName??(await e.git.listBranches()).defaultBranch??``,a=await h(e,{parent:e.base,writes:i.writes},await S(t),n);return await e.git.push(`refs/heads/${r}`,a,e.base.id),await T(e,t,n,`the change was committed to ${(0,d.aY)(r)}`),{status:`updated`,branch:r,url:null,reason:`Committed to ${r}.`}}return await T(e,t,n),a}async function S({proposal:e,plan:t}){let n=await(0,o.bA)(()=>e.title?.(t)??e.delivery.title);return{...null,...e,delivery:{...null,...e.delivery,title:n}}}async function C(e,{branch:t,proposal:n,plan:r,push:i},c){let{api:d}=e.forge,{open:f}=t,{title:p,labels:m,reviewers:h,assignees:g}=n.delivery,_=(0,l.Mp)(f?.body),v=_?.change===n.id,b=!!(v&&_.failed&&r.isUntried),x=b||!!r.failures?.length,C=r.conflicts.length>0||x||n.delivery.draft===!0,T={branch:t.name,base:e.baseName??``,title:p,draft:C,labels:m,reviewers:h,assignees:g},D=(0,s.I)(n.delivery,r,t,T.base),O=r.files.flatMap(({sides:e})=>e?[[e.id,e.answer,e.isFinal]]:[]),k=(0,l.br)(T,D.isAllowed,r.conflicts,...O,...r.review??[],...[n.delivery.body??[]].flat()),A=t.commits?.tip.id;if(f&&!i&&v&&(_.shown===k||b))return d?.finishPullRequest(f,{...null,...T,commit:A,automerge:D.turnOn&&!f.draft});await E(e,t),f&&D.turnOff&&await d?.stopAutoMerge(f);let j=(0,a.Oo)(()=>S({proposal:n,plan:r})),M=i?await y(e,t,i,await j(),c):A;if(!d)return;let N=w(n,{shown:k,automerge:D.isOn,failed:x},d),P=await(0,o.bA)(()=>n.describe(r,d.maxBodyBytes-N.length))+N,{delivery:F}=await j();return i&&(0,u.jg)(f?.body)&&await E(e,t,{butAutoMerge:!0}),d.ensurePullRequest(f,{...null,...T,title:F.title,body:P,commit:M,automerge:D.turnOn})}function w({id:e,now:t,policy:n,at:r,lists:i},a,o){return`\n${(0,l.Lx)({change:e,...a,now:t,policy:n,at:r,lists:i},o.maxBodyBytes/2)}\n`}async function T(e,t,n,r=t.proposal.whyClosed){let{api:i}=e.forge,{branch:a,proposal:o}=t,{open:s,commits:c}=a;if(a.exists){if(c?.hasPeopleWork&&t.kind!==`retire`){if(s&&await i?.stopAutoMerge(s),t.kind!==`nothing`)return;let c=s!==void 0&&!!(t.push??(!r&&(0,l.Mp)(s.body)?.shown));if((c||t.push)&&await E(e,a),t.push&&await y(e,a,t.push,o,n),c&&i){let e=f.B5+w(o,{shown:``},i),t=o.delivery.draft===!0;await i.ensurePullRequest(s,{...null,...s,branch:a.name,body:e,draft:t})}}else await E(e,a),s&&await i?.closePullRequest(s,(0,f.ST)(r,c?.hasPeopleWork)),c?.hasPeopleWork||await b(e,a,n)}}async function E({forge:e,baseName:t},{name:n,open:a},{butAutoMerge:o=!1}={}){if(!a)return;let s=(await e.survey({branch:n,base:t,texts:[],ids:[]})).open,c=(0,r.isDeepStrictEqual)((0,u.bn)(s?.body),(0,u.bn)(a.body));if(s?.number!==a.number||!o&&s.autoMerge!==a.autoMerge||!c)throw new i.Rp(`lost-race`,{message:`${a.url} changed during this run.`,hint:`Run again.`})}t.c=x}),89228:(function(e,t,n){var r=n(77598),i=n(56093),a=n(17766),o=n(86613),s=n(91021),c=n(32031);let l=String.raw`
const $ = (id) => document.getElementById(id);
const data = JSON.parse($("data").textContent);
const { repos, paths, states, amounts } = data;
const SYMBOLS = { conflict: "!", behind: "↓", deleted: "×", edited: "±", excluded: "–", same: "✓" };
const MEANINGS = {
  conflict: "The template's change conflicts with this repo's edit.",
  behind: "The template has a change that this repo lacks.",
  deleted: "This repo has deleted the file.",
  edited: "This repo has edited the file.",
  excluded: "It belongs to the repo: it is excluded, or was created once.",
  same: "It matches the template.",
};
const DIFFERING = ["conflict", "behind", "deleted", "edited"];
const LISTED = 5;
const number = (amount) => amount.toLocaleString("en");
const count = (amount, noun) => number(amount) + " " + noun + (amount === 1 ? "" : "s");
const stateAt = (repo, column) => states[repo.cells[column]];
const mark = (state) => el("span", { class: "mark " + state, "aria-hidden": true }, SYMBOLS[state]);
const having = (standing) => repos.filter((repo) => repo.standing === standing);
const isStuck = (repo) => repo.requests.some((each) => each.isStuck);

function show(title, ...content) {
  $("title").replaceChildren(...title);
  $("content").replaceChildren(el("div", {}, ...content));
  if (!$("detail").open) $("detail").showModal();
  $("detail").querySelector("button").focus();
}
$("detail").addEventListener("click", ({ target }) => target === $("detail") && target.close());

function diffBlock(diff, legend = "− the template, + the repo") {
  const KINDS = { "+": "plus", "-": "minus", "@": "hunk" };
  const lines = diff.replace(/\n$/, "").split("\n").map((line) => el("span", { class: KINDS[line[0]] }, line + "\n"));
  return diff && [el("p", { class: "quiet" }, legend), el("pre", { class: "diff", tabindex: 0 }, lines)];
}
const command = (words, text) => [el("p", {}, words), el("pre", { class: "command" }, text)];
const promotion = ({ promote, others }) =>
  promote && [command("To make it the template's, run this in the policy repo:", promote), others && el("p", { class: "quiet" }, others)];

function requestBadge({ checks, isStuck, text }) {
  const symbol = { failing: "× ", passing: "✓ ", running: "… " }[checks] ?? "";
  return el("span", { class: "badge " + (checks === "failing" ? "conflict" : isStuck ? "edited" : "excluded") }, symbol + text);
}
const requestLine = (request, label) =>
  el("li", { class: "line" }, request.url ? el("a", { href: request.url }, label) : el("span", {}, label), requestBadge(request));

function showFinding(finding) {
  const { path, key, satellites, diff, prefer } = finding;
  const isConflict = data.conflicts.includes(finding);
  const only = () => {
    $("detail").close();
    clear();
    filter.finding = finding;
    update();
    $("grid").querySelector("[tabindex='0']")?.focus();
  };
  show(
    [mark(isConflict ? "conflict" : "edited"), path + (key ? " at " + key : "")],
    el("p", {}, count(satellites.length, "repo") + (isConflict ? " have this conflict: " : " made this edit: "),
      satellites.slice(0, 20).join(", ") + (satellites.length > 20 ? " and " + (satellites.length - 20) + " more. " : ". "),
      el("button", { type: "button", click: only }, "Show them in the grid")),
    diffBlock(diff, isConflict ? "− the repo, + the template" : undefined),
    promotion(finding),
    prefer && [command("In treelay.yml, this keeps each repo's side:", prefer[0]), command("This takes the template's:", prefer[1])],
  );
}

function findingItem(finding) {
  const changed = finding.diff.split("\n").filter((line) => /^[+-](?!--|\+\+)\s*\S/.test(line));
  const sample = changed.find((line) => line[0] === "+") ?? changed[0];
  const summary = sample ? sample[0] + " " + sample.slice(1).trim() : finding.diff.replace(/@@|\n[^]*/g, "");
  return el("li", {}, el("button", { type: "button", class: "finding", click: () => showFinding(finding) },
    el("b", {}, number(finding.satellites.length), el("small", {}, " repos")),
    el("span", {}, el("span", {}, finding.path), el("code", {}, summary))));
}

function showFile(repo, column) {
  const state = stateAt(repo, column);
  const [diff, note] = (repo.diffs[column] ?? []).map((index) => data.texts[index]);
  const shared = [...data.conflicts, ...data.deviations]
    .filter(({ path, satellites }) => path === paths[column] && satellites.includes(repo.name));
  show(
    [state ? mark(state) : "", paths[column] + " in " + repo.at],
    el("p", {}, MEANINGS[state] ?? "The template gives this repo no such file.", note && " " + note),
    repo.hidden && el("p", {}, "The repo is private and this report is not, so its content is left out."),
    diffBlock(diff ?? ""),
    shared.length > 0 && [el("h3", {}, "Shared with other repos"), el("ul", {}, shared.map(findingItem))],
  );
}

function showRepo(repo) {
  const differing = [...paths.keys()].filter((column) => DIFFERING.includes(stateAt(repo, column)));
  const fileItem = (column) => el("li", {}, el("button", { type: "button", class: "finding", click: () => showFile(repo, column) },
    mark(stateAt(repo, column)), paths[column], el("small", {}, stateAt(repo, column))));
  show(
    [repo.at],
    el("p", {}, "Stack " + repo.stack + ", status ", el("b", {}, repo.status), "."),
    repo.why && el("pre", { class: "command" }, repo.why),
    repo.requests.length > 0 && [el("h3", {}, "Open pull requests"), el("ul", {}, repo.requests.map((each) => requestLine(each, each.branch)))],
    repo.standing === "same" && el("p", {}, "Every managed file matches the template."),
    differing.length > 0 && [el("h3", {}, "Files that differ"), el("ul", {}, differing.map(fileItem))],
  );
}

// The grid leaves out what tells nothing apart: a group that all repos share, and the directory of a name that is unique.
const group = repos[0]?.at.replace(/[^/]*$/, "") ?? "";
const shortName = repos.every(({ at }) => at.startsWith(group)) ? ({ at }) => at.slice(group.length) : ({ at }) => at;
const names = paths.map((path) => path.split("/").at(-1));
const labels = names
  .map((name, column) => (names.indexOf(name) === names.lastIndexOf(name) ? name : paths[column]))
  .map((label) => (label.length > 22 ? label.slice(0, 10) + "…" + label.slice(-11) : label));
const longest = repos.reduce((length, repo) => Math.max(length, shortName(repo).length), 12);
$("grid").style.setProperty("--name", "min(" + (longest + 5) + "ch, 26vw)");
const hasRequests = repos.some((repo) => repo.requests.length > 0 || repo.standing === "unreadable");
const FIXED = [["name", "Repo"], ...(hasRequests ? [["request", "Pull request"]] : [])];

const filter = { states: new Set(), finding: undefined };
let view;
const showGrid = createGrid($("grid"), (row, cell) => {
  const [repo, column] = [view.rows[row], view.columns[cell - FIXED.length]];
  if (column === undefined || !repo.cells.trim()) showRepo(repo);
  else showFile(repo, column);
});

function cellsOf(row) {
  const repo = view.rows[row];
  const [request] = repo.requests;
  const why = !repo.cells.trim() && (repo.standing === "unreadable" ? "Could not be read. " : "Skipped. ") + (repo.why ?? "");
  const cell = (column, index) => {
    if (why) return el("div", { role: "gridcell", class: "cell why" }, index === 0 && el("span", {}, why));
    const state = stateAt(repo, column);
    const label = paths[column] + ": " + (state ?? "not managed");
    const isFaint = filter.states.size > 0 && !filter.states.has(state);
    return el("div", { role: "gridcell", class: "cell " + (state ?? "") + (isFaint ? " faint" : ""), title: label, "aria-label": label }, SYMBOLS[state]);
  };
  return [
    el("div", { role: "rowheader", class: "name", title: repo.at }, el("span", {}, shortName(repo)), repo.drift > 0 && el("small", {}, repo.drift)),
    hasRequests && el("div", { role: "gridcell", class: "request" },
      repo.standing === "unreadable" ? el("span", { class: "badge conflict" }, "? unreadable") : request && requestBadge(request)),
    ...view.columns.map(cell),
  ];
}

function update() {
  const includes = (text, input) => text.toLowerCase().includes($(input).value.trim().toLowerCase());
  const visible = filter.states.size > 0 ? filter.states : new Set($("differing").checked ? DIFFERING : []);
  const fits = (repo, column) => (visible.size > 0 ? visible.has(stateAt(repo, column)) : repo.cells[column] !== " ");
  const named = [...paths.keys()].filter((column) => includes(paths[column], "file"));
  const among = filter.finding && new Set(filter.finding.satellites);
  const isNarrowed = filter.states.size > 0 || named.length < paths.length;
  const rows = repos.filter((repo) =>
    (includes(repo.at, "repo") || includes(repo.name, "repo")) &&
    [repo.stack, ""].includes($("stack").value) &&
    (!$("stuck").checked || isStuck(repo)) &&
    (!among || among.has(repo.name)) &&
    // A repo that could not be read is not known to match.
    (named.some((column) => fits(repo, column)) || (!isNarrowed && (visible.size === 0 || repo.standing === "unreadable"))));
  const columns = named.filter((column) => rows.some((repo) => fits(repo, column)));
  $("grid").classList.toggle("empty", rows.length === 0);
  view = { rows, columns };

  const heading = (column) =>
    el("div", { role: "columnheader", class: "cell", title: paths[column] + ": differs in " + count(data.drift[column], "repo"), "aria-label": paths[column] },
      el("span", {}, labels[column]));
  const fixed = FIXED.map(([name, text]) => el("div", { role: "columnheader", class: name }, text));
  showGrid([...fixed, ...columns.map(heading)], rows.length, cellsOf);
  for (const button of $("states").children) button.setAttribute("aria-pressed", filter.states.has(button.value));
  $("shown").textContent = number(rows.length) + " of " + count(repos.length, "repo") + ", " + number(columns.length) + " of " + count(paths.length, "file");
  $("clear").hidden = !among && visible.size === 0 && rows.length === repos.length && !isNarrowed;
}

function clear() {
  filter.states.clear();
  filter.finding = undefined;
  for (const id of ["repo", "file", "stack"]) $(id).value = "";
  for (const id of ["differing", "stuck"]) $(id).checked = false;
}

function drawTotals() {
  const unreadable = having("unreadable").length;
  const same = having("same").length;
  const files = states.reduce((sum, state) => sum + amounts[state], 0);
  const differing = DIFFERING.reduce((sum, state) => sum + amounts[state], 0);
  const open = repos.reduce((sum, repo) => sum + repo.requests.length, 0);
  const failing = data.stuck.filter(({ checks }) => checks === "failing").length;
  document.title = "Fleet audit of " + data.policy;
  $("about").textContent = ["Fleet audit", data.policy, data.shard && "shard " + data.shard, data.time.slice(0, 16).replace("T", " ") + " UTC"].filter(Boolean).join("  ·  ");
  const share = files > amounts.excluded ? Math.floor((100 * amounts.same) / (files - amounts.excluded)) : undefined;
  $("headline").textContent = share === undefined ? "No managed file was read" : share + "% of managed files match the template";
  if (unreadable > 0) $("headline").append(", and " + count(unreadable, "repo") + " could not be read");
  $("bar").setAttribute("aria-label", data.totals[1]);
  for (const state of states.toReversed().filter((each) => amounts[each] > 0 && each !== "excluded")) {
    $("bar").appendChild(el("span", { class: state, title: number(amounts[state]) + " " + state })).style.flexGrow = amounts[state];
  }
  const tile = (state, amount, label, detail) =>
    el("div", { class: "card tile" }, el("p", {}, mark(amount > 0 || state === "same" ? state : "excluded"), label), el("b", {}, number(amount)), el("small", {}, detail));
  $("tiles").append(
    tile("same", same, "Repos that match", "of " + count(repos.length, "repo")),
    tile("edited", differing, "Files that differ", "in " + count(having("differs").length, "repo")),
    tile("behind", amounts.behind + amounts.conflict, "Files behind", number(amounts.conflict) + " of them in conflict"),
    tile("conflict", data.stuck.length, "Stuck pull requests", "of " + number(open) + " open, " + number(failing) + " failing"),
    tile("deleted", unreadable, "Unreadable repos", unreadable > 0 ? "not counted as matching" : "every repo answered"),
  );
}

function drawFindings() {
  function card(title, about, items, item, empty) {
    if (items.length === 0 && !empty) return;
    const list = el("ul", {}, items.slice(0, LISTED).map(item));
    const all = () => show([title], el("ul", {}, items.map(item)));
    $("findings").append(el("section", { class: "card" }, el("h2", {}, title), el("p", { class: "quiet" }, items.length > 0 ? about : empty), list,
      items.length > LISTED && el("button", { type: "button", click: all }, "Show all " + number(items.length))));
  }
  const unread = (repo) => el("li", {}, el("button", { type: "button", class: "finding", click: () => showRepo(repo) },
    el("span", {}, el("span", {}, repo.at), el("code", {}, repo.why))));
  card("Shared edits", "These may belong in the template.", data.deviations, findingItem, "No two repos made the same edit.");
  card("Shared conflicts", "One line in the policy may settle each.", data.conflicts, findingItem);
  card("Stuck pull requests", "Failing, or open for " + data.oldDays + " days or more.", data.stuck, (each) => requestLine(each, each.at));
  card("Could not be read", "Nothing is known of their files.", having("unreadable"), unread);
}

const stacks = [...new Set(repos.map(({ stack }) => stack))].sort();
$("stack").append(...stacks.map((stack) => el("option", { value: stack }, stack)));
$("stack").hidden = stacks.length < 2;
for (const state of states.toReversed()) {
  const toggle = () => {
    if (!filter.states.delete(state)) filter.states.add(state);
    update();
  };
  $("states").append(el("button", { type: "button", value: state, title: MEANINGS[state], click: toggle }, mark(state), state + " ", el("small", {}, number(amounts[state]))));
}
$("filters").addEventListener("input", update);
$("clear").addEventListener("click", () => {
  clear();
  update();
  $("repo").focus();
});
drawTotals();
drawFindings();
update();
`,u=`
:root {
  color-scheme: light dark;
  --page: #f4f6f9; --card: #fff; --ink: #17202e; --quiet: #586477; --line: #dde2ea; --hover: #eef2f7; --link: #1558c0;
  --same: #e0f2e7; --on-same: #22774a; --excluded: #e9ecf1; --on-excluded: #586477; --good: #3aa76d;
  --edited: #fbc94d; --on-edited: #3f2c00; --deleted: #7d4fd1; --on-deleted: #fff;
  --behind: #216fdb; --on-behind: #fff; --conflict: #cf2f3d; --on-conflict: #fff; --plus: #dff5e5; --minus: #fde5e7;
  --request: 150px; --cell: 28px; --head: 132px;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0e131b; --card: #171e29; --ink: #e7ecf3; --quiet: #9aa7b9; --line: #2a3444; --hover: #222c3b; --link: #7db4ff;
    --same: #1a3029; --on-same: #5cba89; --excluded: #2a3444; --on-excluded: #aab6c6; --good: #3c9e6b;
    --edited: #eab839; --on-edited: #261a00; --deleted: #b394f5; --on-deleted: #1d0c42;
    --behind: #62a4ff; --on-behind: #041c40; --conflict: #ff7079; --on-conflict: #3a0408; --plus: #173626; --minus: #431d23;
  }
}
* { box-sizing: border-box; print-color-adjust: exact; }
[hidden] { display: none !important; }
body { margin: 0 auto; padding: 24px 28px; max-width: 1900px; background: var(--page); color: var(--ink); font: 14px/1.45 system-ui, sans-serif; }
h1 { margin: 2px 0 12px; font-size: 28px; letter-spacing: -.02em; }
h2, h3 { margin: 0; font-size: 15px; }
h3 { margin-top: 18px; }
p, ul { margin: 0; padding: 0; list-style: none; }
a { color: var(--link); }
code, pre { font: 12.5px/1.55 ui-monospace, Menlo, Consolas, monospace; }
small, .quiet, #about, footer { color: var(--quiet); font-size: 12.5px; font-weight: 400; }
#about { white-space: pre-wrap; font-size: 14px; }
button, input, select { font: inherit; color: inherit; }
button, select, [type=search] { padding: 5px 10px; border: 1px solid var(--line); border-radius: 7px; background: var(--card); }
button { cursor: pointer; }
button:hover { background: var(--hover); }
:focus-visible { outline: 2px solid var(--ink); outline-offset: 1px; }

.same { background-color: var(--same); color: var(--on-same); }
.excluded { background-color: var(--excluded); color: var(--on-excluded); }
.edited { background-color: var(--edited); color: var(--on-edited); }
.deleted { background-color: var(--deleted); color: var(--on-deleted); }
.behind { background-color: var(--behind); color: var(--on-behind); }
.conflict { background-color: var(--conflict); color: var(--on-conflict); }
.mark { display: inline-block; flex: none; width: 20px; margin-right: 7px; border-radius: 5px; font: 700 13px/20px system-ui, sans-serif; text-align: center; }
.badge { flex: none; padding: 1px 8px; border-radius: 10px; font-size: 12px; white-space: nowrap; }

#bar { display: flex; gap: 2px; height: 12px; margin-bottom: 18px; border-radius: 6px; overflow: hidden; }
#bar span { flex-basis: 5px; }
#bar .same { background-color: var(--good); }
main { display: grid; grid-template-columns: minmax(0, 1fr) 350px; gap: 14px; align-items: start; }
.card { padding: 14px 16px; border: 1px solid var(--line); border-radius: 12px; background: var(--card); }
#tiles { grid-column: 1 / -1; display: grid; grid-template-columns: repeat(auto-fit, minmax(190px, 1fr)); gap: 14px; }
.tile b { margin-right: 8px; font-size: 30px; letter-spacing: -.02em; }
#filters, #states, footer { display: flex; flex-wrap: wrap; align-items: center; gap: 8px 10px; }
#filters [type=search] { width: 170px; }
#states { margin: 10px 0 6px; gap: 6px; }
#states button { padding: 4px 10px 4px 5px; }
#states [aria-pressed=true] { border-color: var(--ink); box-shadow: 0 0 0 1px var(--ink); font-weight: 700; }
footer { padding-top: 8px; border-top: 1px solid var(--line); }
#keys { margin-left: auto; }

#grid { max-height: max(78vh, 380px); overflow: auto; scroll-padding: var(--head) 0 0 calc(var(--name) + var(--request)); outline: none; }
[role=row] { display: flex; width: max-content; min-width: 100%; background: var(--card); }
[role=row] > * { flex: none; }
.head { position: sticky; top: 0; z-index: 3; height: var(--head); padding-right: 90px; align-items: end; border-bottom: 1px solid var(--line); color: var(--quiet); font-size: 12px; }
.head .name, .head .request { height: 100%; font-size: 14px; align-items: end; padding-bottom: 4px; }
.head .cell { position: relative; }
.head .cell span { position: absolute; left: 17px; bottom: 0; transform: rotate(-55deg); transform-origin: 0 100%; white-space: nowrap; line-height: 14px; font-weight: 400; font-size: 11.5px; }
.empty::after { content: "Nothing matches these filters."; display: block; padding: 24px 4px; color: var(--quiet); }
.body { position: relative; }
.body [role=row] { position: absolute; height: 28px; contain: layout style; cursor: pointer; }
.body [role=row]:hover, .body [role=row]:focus-within { background: var(--hover); }
.body :focus-visible { outline-offset: -2px; }
.name, .request { position: sticky; z-index: 2; display: flex; align-items: center; gap: 6px; padding: 0 8px 0 4px; background: inherit; }
.name { left: 0; width: var(--name); justify-content: space-between; }
.request { left: var(--name); width: var(--request); overflow: hidden; }
.name span, .finding span span, .finding code, .line > :first-child { display: block; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.cell { width: var(--cell); height: 28px; border: 2px solid transparent; border-radius: 7px; background-clip: padding-box; font-weight: 700; line-height: 24px; text-align: center; }
.cell.same { font-size: 10px; font-weight: 400; }
.faint { opacity: .3; }
.why { color: var(--quiet); font-size: 12.5px; font-weight: 400; text-align: left; }
.why span { display: block; width: 44vw; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }

#findings { display: grid; grid-template-columns: minmax(0, 1fr); gap: 14px; }
#findings ul { margin: 6px 0; }
.finding { display: flex; align-items: center; gap: 10px; width: 100%; padding: 5px 6px; border: 0; text-align: left; }
.finding > b { flex: none; width: 42px; font-size: 17px; line-height: 1.1; text-align: center; }
.finding > b small { display: block; font-size: 11px; }
.finding > span { min-width: 0; }
.finding code { color: var(--quiet); font-size: 12px; }
.line { display: flex; align-items: center; justify-content: space-between; gap: 10px; padding: 4px 0; }

dialog { width: min(920px, 94vw); max-height: 88vh; padding: 0; border: 1px solid var(--line); border-radius: 14px; background: var(--card); color: inherit; }
dialog::backdrop { background: #0a0f1899; }
dialog form { position: sticky; top: 0; display: flex; align-items: center; justify-content: space-between; gap: 16px; padding: 14px 20px; border-bottom: 1px solid var(--line); background: var(--card); }
#content { padding: 4px 20px 20px; }
#title, #content p { overflow-wrap: anywhere; }
#content p { margin-top: 12px; }
pre { margin: 6px 0 0; padding: 8px 0; border: 1px solid var(--line); border-radius: 8px; white-space: pre-wrap; overflow-wrap: anywhere; }
.diff span { display: block; padding: 0 12px; }
.plus { background: var(--plus); }
.minus { background: var(--minus); }
.hunk { color: var(--quiet); }
.command { padding: 8px 12px; background: var(--page); user-select: all; }

@media (max-width: 1100px) { main { grid-template-columns: minmax(0, 1fr); } }
@media (max-width: 700px) { body { padding: 14px; } .request { position: static; } }
@media (forced-colors: active) { .mark, .badge, #bar span { border: 1px solid; } .cell { border-color: Canvas; } }
`;var d=n(75591);function f(e){let{satellites:t,time:n}=e,r=new Map;for(let e of t.flatMap(({files:e})=>e))r.set(e.path,(r.get(e.path)??0)+Number((0,i.A)(e)));let c=[...r].sort(([e,t],[n,r])=>r-t||(0,a.n6)(e,n)).map(([e])=>e),l=new Map(c.map((e,t)=>[e,t])),u=new Map,f=(e=``)=>(0,o.kY)(u,e,()=>u.size),p=e=>({...null,...e,url:/^https?:\/\//.test(e.url??``)?e.url:null,text:[(0,d.rW)(e),(0,d.XG)(e)].filter(Boolean).join(`, `)}),m=new Set([...e.deviations,...e.conflicts].flatMap(e=>e.satellites)),h=t.map(e=>{let{id:t,at:r,stack:a,status:o,files:s,differences:u,hidden:h}=e,g=c.map(()=>` `);for(let e of d.aN.toReversed())for(let t of s)t.state===e&&(g[l.get(t.path)??0]=`${d.aN.indexOf(e)}`);let _=(0,d.uD)(e,n).map(p);return{name:m.has(`${a}/${t}`)?`${a}/${t}`:t,at:r,stack:a,status:o,hidden:h,standing:(0,d.YP)(e),why:e.error??e.reason,cells:g.join(``),drift:s.filter(i.A).length,diffs:Object.fromEntries(u.map(({path:e,diff:t,note:n})=>[l.get(e),[f(t),f(n)]])),requests:_.sort((e,t)=>Number(t.isStuck)-Number(e.isStuck))}}),g=({standing:e,cells:t})=>e===`unreadable`?2:Number(t.includes(`0`));return{policy:e.policy,shard:e.shard,time:n,oldDays:d.iY,totals:(0,d.vA)(e),states:d.aN,amounts:(0,d.c0)(t.flatMap(({files:e})=>e)),paths:c,drift:c.map(e=>r.get(e)),repos:h.sort((e,t)=>g(t)-g(e)||t.drift-e.drift||(0,a.n6)(e.at,t.at)),deviations:(0,d.QD)(e).filter(e=>e.satellites.length>1).map(e=>({...null,...e,others:(0,d.nn)(e)})),conflicts:e.conflicts.map(({path:e,keys:t,satellites:n,hunks:r,prefer:i})=>({path:e,key:t.join(`, `),satellites:n,diff:r.length>0?(0,s.Id)(r,n[0]):``,prefer:i.length>0?[(0,s.rn)(i),(0,s.rn)(i,`template`)]:void 0})),stuck:(0,d.rn)(e).map(p),texts:[...u.keys()]}}let p=`
"use strict";
function el(tag, attributes, ...children) {
  const node = document.createElement(tag);
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") node.addEventListener(name, value);
    else if (value !== undefined) node.setAttribute(name, value);
  }
  node.append(...children.flat(2).filter((child) => child || child === 0));
  return node;
}

/** Gives the function that shows a header row and so many rows. Each is a list of cells. */
function createGrid(grid, open) {
  const ROW_HEIGHT = 28, SPARE_ROWS = 3;
  const head = el("div", { role: "row", class: "head", "aria-rowindex": 1 });
  const body = el("div", { role: "rowgroup", class: "body" });
  const drawn = new Map();
  let rows = 0, columns = 0, cellsOf, active = [0, 0];
  grid.append(head, body);
  const cellAt = ([row, column]) => drawn.get(row)?.children[column];

  function draw() {
    const first = Math.max(Math.floor(grid.scrollTop / ROW_HEIGHT) - SPARE_ROWS, 0);
    const last = Math.min(first + Math.ceil((grid.clientHeight - head.offsetHeight) / ROW_HEIGHT) + 2 * SPARE_ROWS, rows);
    // The row with the focus stays, wherever the view has gone.
    const visible = new Set(rows > 0 ? [active[0]] : []);
    for (let row = first; row < last; row++) visible.add(row);
    for (const [row, node] of drawn) if (!visible.has(row) && drawn.delete(row)) node.remove();
    let next = null;
    for (const row of [...visible].sort((a, b) => b - a)) {
      if (!drawn.has(row)) {
        const node = el("div", { role: "row", "aria-rowindex": row + 2 }, cellsOf(row));
        node.style.top = row * ROW_HEIGHT + "px";
        drawn.set(row, body.insertBefore(node, next));
      }
      next = drawn.get(row);
    }
    cellAt(active)?.setAttribute("tabindex", 0);
  }

  function moveTo(row, column) {
    const left = cellAt(active);
    active = [Math.min(Math.max(row, 0), rows - 1), Math.min(Math.max(column, 0), columns - 1)];
    draw();
    const cell = cellAt(active);
    cell.focus({ preventScroll: true });
    if (left !== cell) left.removeAttribute("tabindex");
    cell.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  grid.addEventListener("scroll", draw);
  addEventListener("resize", draw);
  body.addEventListener("click", ({ target }) => {
    const cell = target.closest("[role=row] > *");
    if (!cell) return;
    moveTo(cell.parentNode.getAttribute("aria-rowindex") - 2, [...cell.parentNode.children].indexOf(cell));
    open(...active);
  });
  body.addEventListener("keydown", (event) => {
    const [row, column] = active;
    const page = Math.floor((grid.clientHeight - head.offsetHeight) / ROW_HEIGHT);
    const to = {
      ArrowUp: [row - 1, column], ArrowDown: [row + 1, column],
      ArrowLeft: [row, column - 1], ArrowRight: [row, column + 1],
      PageUp: [row - page, column], PageDown: [row + page, column],
      Home: [event.ctrlKey ? 0 : row, 0], End: [event.ctrlKey ? rows : row, columns],
    }[event.key];
    if (to) moveTo(...to);
    else if (event.key === "Enter" || event.key === " ") open(row, column);
    else return;
    event.preventDefault();
  });

  return (header, amount, cells) => {
    [rows, columns, cellsOf, active] = [amount, header.length, cells, [0, 0]];
    head.replaceChildren(...header);
    body.replaceChildren();
    drawn.clear();
    body.style.height = rows * ROW_HEIGHT + "px";
    grid.setAttribute("aria-rowcount", rows + 1);
    grid.scrollTop = 0;
    draw();
  };
}
`+l,m=e=>`'sha256-${(0,r.createHash)(`sha256`).update(e).digest(`base64`)}'`;function h(e){let t=JSON.stringify(f(e),(e,t)=>typeof t==`string`?(0,c.gB)(t.replaceAll(`\r
`,`
`)):t).replaceAll(`<`,`\\u003c`);return`<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; img-src data:; style-src ${m(u)}; script-src ${m(p)}">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta name="referrer" content="no-referrer">
<link rel="icon" href="data:,">
<title>Fleet audit</title>
<style>${u}</style>
</head>
<body>
<noscript>This page needs JavaScript. The JSON report holds the same.</noscript>
<header>
<p id="about"></p>
<h1 id="headline">Fleet audit</h1>
<div id="bar" role="img"></div>
</header>
<main>
<section id="tiles" aria-label="Totals"></section>
<section id="fleet" class="card" aria-label="Repos by files">
<div id="filters">
<input id="repo" type="search" placeholder="Filter repos" aria-label="Filter repos">
<input id="file" type="search" placeholder="Filter files" aria-label="Filter files">
<select id="stack" aria-label="Stack"><option value="">All stacks</option></select>
<label><input id="differing" type="checkbox"> Only what differs</label>
<label><input id="stuck" type="checkbox"> Stuck pull requests</label>
<button id="clear" type="button">Clear filters</button>
</div>
<div id="states" role="group" aria-label="Show only files in these states"></div>
<div id="grid" role="grid" aria-label="Repos by files" aria-describedby="keys" tabindex="-1"></div>
<footer><span id="shown" role="status"></span><span id="keys">Arrow keys move, Enter opens the diff, Esc closes it.</span></footer>
</section>
<aside id="findings" aria-label="Findings"></aside>
</main>
<dialog id="detail" aria-labelledby="title"><form method="dialog"><h2 id="title"></h2><button>Close</button></form><div id="content"></div></dialog>
<script id="data" type="application/json">${t}<\/script>
<script>${p}<\/script>
</body>
</html>
`}t.f=h}),8617:(function(e,t,n){var r=n(56093),i=n(66420),a=n(91021),o=n(46509),s=n(32031),c=n(75591);function l(e){let{path:t,key:n,diff:r,satellites:i,promote:a}=e,l=(0,c.nn)(e);return(0,o.qN)(`${(0,o.aY)(t)}${n?` at ${(0,o.aY)(n)}`:``} in **${(0,s.U9)(i.length,`repo`)}**: ${(0,s.Kf)(i.map(o.aY))}`,(0,o.Ty)(r),a&&(0,o.EU)(a,`sh`),l&&(0,o.CS)(l)).trimEnd()}function u(e,t){let{satellites:n,conflicts:s,time:u}=e,d=(0,c.QD)(e),[f,p,m]=(0,c.vA)(e),h=d.slice(0,10),g=n.filter(e=>(0,c.YP)(e)===`unreadable`).map(({at:e,error:t})=>[(0,o.aY)(e),(0,o.CS)((0,i.m)(t??``,400))]),_=(0,c.rn)(e).map(e=>[(0,o.nf)((0,o.aY)(e.at),e.url),(0,c.rW)(e),(0,c.XG)(e)]),v=n.filter(e=>(0,c.YP)(e)===`differs`).map(({at:e,status:t,files:n})=>[(0,o.aY)(e),t,(0,c.yU)(n.filter(r.A))]),y=s.map(({path:e,keys:t,satellites:n,hunks:r,prefer:i})=>(0,a.jS)({path:e,keys:t,rows:n.map(e=>({at:e})),example:{path:e,change:`conflict`,layer:``,sides:{id:``,kind:`lines`,hunks:r}},rules:i}));return(0,o.Uj)(t,`### Audit of ${f}`,`${p}. ${m}. As of ${u.slice(0,10)}.`,(0,o.Yc)([`Repo`,`Why`],g,(0,o.W1)(`repo`),`#### Could not be read`),(0,o.Yc)([`Repo`,`Checks`,`Open for`],_,(0,o.W1)(`pull request`),`#### Stuck pull requests`),{head:`#### Shared conflicts`,blocks:y,omitted:(0,o.W1)(`conflict`)},{head:`#### Top deviations`,blocks:h.map(l),omitted:(0,o.W1)(`deviation`)},(0,o.Yc)([`Repo`,`Status`,`Files`],v,(0,o.W1)(`repo`),`#### Repos that differ`))}t.J=10,t.n=u}),75591:(function(e,t,n){var r=n(56093),i=n(17766),a=n(32031);let o=[`conflict`,`behind`,`deleted`,`edited`,`excluded`,`same`];function s({status:e,files:t}){return e===`failed`?`unreadable`:t.some(r.A)?`differs`:e===`skipped`&&t.length===0?`skipped`:`same`}function c(e){let t={conflict:0,behind:0,deleted:0,edited:0,excluded:0,same:0};for(let{state:n}of e)t[n]++;return t}let l=e=>e.flatMap(([e,t])=>e>0?`${e} ${t}`:[]).join(`, `);function u(e){let t=c(e);return l(o.map(e=>[t[e],e]))}function d({at:e,pull_requests:t},n){return t.map(t=>{let r=t.opened===null?void 0:Math.max(Date.parse(n)-Date.parse(t.opened),0),i=r===void 0?void 0:Math.floor(r/864e5);return{...null,...t,at:e,days:i,isStuck:t.checks===`failing`||(i??0)>=14}})}function f({satellites:e,time:t}){let n=({checks:e})=>Number(e===`failing`);return e.flatMap(e=>d(e,t)).filter(({isStuck:e})=>e).sort((e,t)=>n(t)-n(e)||(t.days??0)-(e.days??0))}let p=({checks:e,unread:t})=>t?`checks unknown`:e===`none`?`no checks`:e,m=({days:e})=>e===void 0?``:e===0?`today`:(0,a.U9)(e,`day`),h=({others:e=0})=>e>0?`That brings ${(0,a.U9)(e,`other edit`)} to this file along. Add --patch to choose.`:void 0;function g({satellites:e,shard:t,time:n}){let r=e.map(s),i=e=>r.filter(t=>t===e).length,o=e.flatMap(e=>e.files),c=e.flatMap(e=>d(e,n)),f=e=>c.filter(e).length,p=(e,t)=>`${e}${t&&`: ${t}`}`;return[p((0,a.U9)(e.length,`satellite`)+(t===void 0?``:` in shard ${t}`),l([[i(`unreadable`),`could not be read`],[i(`differs`),i(`differs`)===1?`differs`:`differ`],[i(`same`),i(`same`)===1?`matches the template`:`match the template`],[i(`skipped`),`skipped`]])),p((0,a.U9)(o.length,`file`),u(o)),p((0,a.U9)(c.length,`open pull request`),l([[f(({checks:e})=>e===`failing`),`failing`],[f(({days:e=0})=>e>=14),`open for 14 days or more`],[f(({unread:e})=>e===!0),`with unknown checks`]]))]}function _({deviations:e}){let t=(0,i.$z)(e,({path:e,key:t,satellites:n})=>JSON.stringify([e,t,n]));return Array.from(t.values(),e=>{let t=e.find(({promote:e})=>e?.endsWith(`--templatize`))??e[0];return{...null,...t,diff:e.map(({diff:e})=>e).join(``),others:(t.others??0)-(e.length-1)}})}t.QD=_,t.XG=m,t.YP=s,t.aN=o,t.c0=c,t.iY=14,t.nn=h,t.rW=p,t.rn=f,t.uD=d,t.vA=g,t.yU=u}),70370:(function(e,t,n){n.r(t);class r{value;next;constructor(e){this.value=e}}class i{#e;#t;#n;constructor(){this.clear()}enqueue(e){let t=new r(e);this.#e?(this.#t.next=t,this.#t=t):(this.#e=t,this.#t=t),this.#n++}dequeue(){let e=this.#e;if(e)return this.#e=this.#e.next,this.#n--,this.#e||(this.#t=void 0),e.value}peek(){if(this.#e)return this.#e.value}clear(){this.#e=void 0,this.#t=void 0,this.#n=0}get size(){return this.#n}*[Symbol.iterator](){let e=this.#e;for(;e;)yield e.value,e=e.next}*drain(){for(;this.#e;)yield this.dequeue()}}function a(e){let t=!1;if(typeof e==`object`&&({concurrency:e,rejectOnClear:t=!1}=e),s(e),typeof t!=`boolean`)throw TypeError("Expected `rejectOnClear` to be a boolean");let n=new i,r=0,a=()=>{r<e&&n.size>0&&(r++,n.dequeue().run())},o=()=>{r--,a()},c=async(e,t,n)=>{let r=(async()=>e(...n))();t(r);try{await r}catch{}o()},l=(t,i,o,s)=>{let l={reject:o};new Promise(e=>{l.run=e,n.enqueue(l)}).then(c.bind(void 0,t,i,s)),r<e&&a()},u=(e,...t)=>new Promise((n,r)=>{l(e,n,r,t)});return Object.defineProperties(u,{activeCount:{get:()=>r},pendingCount:{get:()=>n.size},clearQueue:{value(){if(!t){n.clear();return}let e=AbortSignal.abort().reason;for(;n.size>0;)n.dequeue().reject(e)}},concurrency:{get:()=>e,set(t){s(t),e=t,queueMicrotask(()=>{for(;r<e&&n.size>0;)a()})}},map:{async value(e,t){let n=[];try{Array.from(e,(e,r)=>{let i=u(t,e,r);return n.push(i),i})}catch(e){for(let e of n)e.catch(()=>{});throw e}return Promise.all(n)}}}),u}function o(e,t){let n=a(t),r=(...t)=>n(()=>e(...t));return Object.defineProperty(r,"clearQueue",{value:n.clearQueue}),r}function s(e){if(!((Number.isInteger(e)||e===1/0)&&e>0))throw TypeError("Expected `concurrency` to be a number from 1 and up")}t.default=a,t.limitFunction=o})};